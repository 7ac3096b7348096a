"""Tournaments, sweeps and comparisons of solvers, with their tables."""
