"""What to do in a position, and why, in a person's words.

`advise(board)` gives an `Advice` at once. Its `with_chances()` is the slow step, which adds the chances to win.
"""

from minelab.advice.advising import advise
from minelab.advice.candidate import Candidate
from minelab.advice.result import Advice

__all__ = ["Advice", "Candidate", "advise"]
