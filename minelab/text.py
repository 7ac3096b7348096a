"""Board text, read and written."""

import numpy as np

from minelab.cells import SYMBOLS, Cell, Codes
from minelab.errors import FormatError


def parse(
    source: str, mines: int | None, density: float | None
) -> tuple[Codes, int | None, float | None, Cell]:
    """The codes, total, density and origin. A given total or density overrides the header."""
    lines = [line.strip() for line in source.splitlines() if line.strip()]
    header = {k.strip(): v for k, _, v in (line[1:].partition(":") for line in lines if line[0] == "#")}
    if mines is None and density is None:
        mines = int(header["mines"]) if "mines" in header else None
        density = float(header["density"]) if "density" in header else None
    if mines is None and density is None:
        raise FormatError("the board needs a mine total or a density")
    x, y = map(int, header.get("origin", "0 0").split())
    rows = [[SYMBOLS.index(c) for c in line.replace("?", ".")] for line in lines if line[0] != "#"]
    return np.array(rows, np.uint8), mines, density, (x, y)


def write(codes: Codes, mines: int | None, density: float | None, origin: Cell) -> str:
    lines = [
        f"# {key}: {value}" for key, value in (("mines", mines), ("density", density)) if value is not None
    ]
    if origin != (0, 0):
        lines.append(f"# origin: {origin[0]} {origin[1]}")
    characters = np.frombuffer(SYMBOLS.encode(), np.uint8)[codes]
    return "\n".join(lines + [row.tobytes().decode() for row in characters]) + "\n"
