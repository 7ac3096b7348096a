"""Chooses the stored games that are played again, to check that they still go the same way."""

from math import ceil

SAMPLE_GAMES = 32


def evenly_spaced(games: range, most: int = SAMPLE_GAMES) -> range:
    """Take games at even distances, so that a folder which was filled by several calls is checked throughout."""
    return games[:: max(ceil(len(games) / most), 1)]
