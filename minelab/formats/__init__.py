"""Reads and writes other programs' positions, layouts and replays. Each format has its own module."""

from minelab.formats.loading import load, load_game, load_replay
from minelab.formats.replay import Replay
from minelab.formats.replay_folder import load_replays
from minelab.formats.replay_list import Replays
from minelab.formats.writing import export, save

__all__ = ["Replay", "Replays", "export", "load", "load_game", "load_replay", "load_replays", "save"]
