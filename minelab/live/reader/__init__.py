"""This package reads cells from the canvas of 1000mines.com and of the practice page."""
