"""This package holds the values that every part of minelab shares, and the checks that guard them."""
