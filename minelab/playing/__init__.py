"""This package holds the loops that play a game, either step by step or entirely in kernels."""
