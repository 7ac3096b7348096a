"""This package proves which cells are certain, and counts the chance of a mine in the others."""
