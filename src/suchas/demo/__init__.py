"""A few untidy pages about the Apollo astronauts, and two examples to start from."""

from pathlib import Path

from suchas.userfiles import read_seeds

PAGES = Path(__file__).parent / "pages"
SEED_FILE = Path(__file__).parent / "seeds.csv"
SEEDS = read_seeds(SEED_FILE)
ABOUT = "people who walked on the Moon"
