"""The knowledge of a game in progress, and recordings on disk."""
