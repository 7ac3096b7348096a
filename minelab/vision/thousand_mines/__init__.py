"""This package reads pictures in the colours of 1000mines.com, which the practice page shares."""
