"""This package holds the strategy "best" for an endless board."""
