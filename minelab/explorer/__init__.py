"""The explorer: a notebook widget to look around a position or a game, and to ask why."""
