"""Reads boards from pictures of 1000mines.com and of the practice page."""
