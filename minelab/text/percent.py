"""A chance in words."""

import math


def as_percent(chance: float) -> str:
    """Never 0% or 100% for what is not certain."""
    if math.isnan(chance):
        return "unknown"
    if chance in (0, 1):
        return f"{chance:.0%}"
    return "<0.1%" if chance < 0.001 else ">99.9%" if chance > 0.999 else f"{chance:.1%}"
