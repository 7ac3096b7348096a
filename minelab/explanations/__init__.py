"""This package explains, with clues and in words, why a cell is safe or a mine. No move depends on it."""
