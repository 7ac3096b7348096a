"""Comparisons, timings and statistics."""
