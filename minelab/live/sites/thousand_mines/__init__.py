"""This package plays 1000mines.com, and the practice page that imitates it."""
