"""This package holds what is known of a board, and the reasoning from one or two clues that adds to it."""
