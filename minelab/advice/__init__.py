"""Advice on what to do in a position, and why, in plain words.

`advise(board)` returns an `Advice` at once. Its method `with_chances()` is slower, and adds the chances to win.
"""

from minelab.advice.advising import advise
from minelab.advice.candidate import Candidate
from minelab.advice.loss import Loss
from minelab.advice.result import Advice

__all__ = ["Advice", "Candidate", "Loss", "advise"]
