"""One entity per thing, and one value per cell."""
