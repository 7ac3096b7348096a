"""`best` on a walled board."""
