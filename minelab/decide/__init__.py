"""This package decides one step of a game: it runs the solver's stages, guesses, and adds cleanup clicks."""
