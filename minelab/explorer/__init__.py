"""The explorer is a notebook widget that shows a position or a game, and explains any cell."""
