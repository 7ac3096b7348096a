"""This package reads boards from pictures."""
