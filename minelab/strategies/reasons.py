"""This module lists the reasons that a strategy can give for its guess."""

from enum import Enum


class Reason(Enum):
    """A Reason names the rule that chose a guess. Its value is the text that `Pick.reason` shows."""

    SAFE = "it is certainly safe"
    RANDOM = "it was drawn at random"
    USERS_FUNCTION = "the function chose it"
    LOWEST_RISK = "it has the lowest risk"

    # "best" gives these reasons on a walled board.
    FIRST_CLICK = "it is the best first click"
    FORCED_PAIR = "its only risk is a 50/50 that nothing can resolve"
    FORCED_CHAIN = "it is part of a 50/50 that nothing can resolve"
    EXACT_ENDGAME = "it wins the most layouts of the endgame"
    SEALED_REGION = "it is likeliest to clear a sealed region"
    NARROW_ENDGAME = "it wins the most layouts in a narrow search of the endgame"
    LOOK_AHEAD = "it scores best in the look-ahead"
    ROLLOUTS = "it wins most often in play-outs"

    # "best" gives these reasons on an endless board.
    FAR_CLICK = "untouched ground pays more for a life than the frontier does"
    NO_FRONTIER = "there is no frontier"
    POINTS_PER_LIFE = "it earns the most points for each life that it costs"
    SURPLUS = "it earns the most points beyond the price of its risk"
