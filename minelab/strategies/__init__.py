"""Which cell to guess."""
