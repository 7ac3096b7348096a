"""`best` on an endless board."""
