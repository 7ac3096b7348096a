"""The weighted draw of a difficulty, which both kinds of question use."""

from bisect import bisect_right
from random import Random

from minelab.core import checks
from minelab.errors import UsageError

MOST_LEVELS = 1_000_000


def draw_difficulty(rng: Random, hardest: int) -> int:
    """Draw a number k from 1 to `hardest`, with the chance k / (1 + 2 + ... + hardest)."""
    hardest = checks.whole(hardest, "hardest", 1, MOST_LEVELS)
    return bisect_right(range(hardest + 1), rng.randrange(_weight_up_to(hardest)), key=_weight_up_to)


def checked_rng(rng: Random | None) -> Random:
    if not isinstance(rng, Random | None):
        raise UsageError(f"a generator takes a random.Random, such as random.Random(42), not {rng!r}")
    return rng or Random()


def _weight_up_to(k: int) -> int:
    return k * (k + 1) // 2
