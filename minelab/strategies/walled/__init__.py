"""This package holds the strategy "best" for a walled board."""
