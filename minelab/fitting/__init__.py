"""Fits the numbers that `best` uses, from games that it plays itself."""

FIRST_SEED = 2**52  # fitting uses only seeds from here up
