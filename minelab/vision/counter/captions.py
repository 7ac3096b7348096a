"""This module knows the words that games print beside their numbers, in English and a few other languages."""

from difflib import get_close_matches
from enum import Flag, auto
from functools import lru_cache

from minelab.vision.counter.network import CLOCK_ICON, FLAG_ICON, MINE_ICON


class Caption(Flag):
    """A caption holds what the words beside a number speak of."""

    NONE = 0
    MINES = auto()
    FLAGS = auto()
    LEFT = auto()
    TOTAL = auto()
    PLACED = auto()
    OTHER = auto()  # The number counts neither mines nor flags.


WORDS = {
    Caption.MINES: "mines mine bombs bomb minas bombas minen bombes bomben bombe miny",
    Caption.FLAGS: "flags flag marks banderas bandeiras drapeaux flaggen",
    Caption.LEFT: "left remaining remain remains restantes restants available unflagged unmarked",
    Caption.TOTAL: "total",
    Caption.PLACED: "marked flagged placed used found planted set",
    Caption.OTHER: (
        "time timer elapsed seconds secs sec min tiempo tempo temps zeit score best record points level stage round "
        "moves clicks turn plays wins lives hints width height rows columns cols size cells tiles squares fields safe "
        "opened revealed cleared hidden covered seed fps version"
    ),
}
_MEANINGS = {word: caption for caption, words in WORDS.items() for word in words.split()}
_ICONS = {FLAG_ICON: Caption.FLAGS, MINE_ICON: Caption.MINES, CLOCK_ICON: Caption.OTHER}
_LIKENESS = 0.8  # One letter in five may be misread.


@lru_cache(1000)
def meaning(word: str) -> Caption:
    """Return what a word or an icon speaks of."""
    if word in _ICONS:
        return _ICONS[word]
    known = get_close_matches(word, _MEANINGS, 1, _LIKENESS if len(word) > 3 else 1)
    return _MEANINGS[known[0]] if known else Caption.NONE
