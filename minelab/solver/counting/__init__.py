"""This package counts layouts exactly, by dynamic programming over a tree of joins (variable elimination)."""
