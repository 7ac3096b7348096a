"""This package holds what is known of a game in progress, and writes and reads recordings."""
