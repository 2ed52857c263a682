"""Train the model that gives each candidate value of a cell its chance: `python -m suchas.training.cells`."""
