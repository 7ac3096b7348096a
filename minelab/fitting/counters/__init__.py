"""This package draws lines of text as games print them, and trains the counter's network on them."""
