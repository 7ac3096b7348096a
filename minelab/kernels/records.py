"""This module declares arrays of records, whose fields kernels read and write by name."""

from typing import Any

import numpy as np


def record(*fields: tuple[Any, ...]) -> np.dtype:
    """Return a structured dtype whose fields are attributes in plain Python, as they are in compiled code."""
    assert not any(hasattr(np.record, field[0]) for field in fields), "NumPy's own attributes hide fields"
    return np.dtype((np.record, np.dtype(list(fields), align=True)))
