"""MBF and ABF layouts: the width, the height, the number of mines, then each mine's x and y. They may be hex text."""

import re
import struct

import numpy as np

from minelab.display import counted
from minelab.errors import FormatError, UsageError
from minelab.formats.format import Format, Request
from minelab.formats.source import Source
from minelab.game.layout import Layout, from_cells

_HEADER = struct.Struct(">BBH")
# The third byte is the high one of the number of mines. Its leading zero tells this from a row of an array.
_HEX = re.compile(
    r"\s*(?:[0-9a-f]{2}[^\S\r\n]+){2}0[0-9a-f][^\S\r\n]+[0-9a-f]{2}(?:\s+[0-9a-f]{2})*+\s*", re.IGNORECASE
)


def _recognises(source: Source) -> bool:
    """Recognise only a whole valid file, because the format has no signature."""
    try:
        _read(source, Request())
    except FormatError:
        return False
    return True


def _read(source: Source, request: Request) -> Layout:
    data = source.data
    if len(data) < _HEADER.size:
        raise FormatError("the MBF file is cut short within its header")
    width, height, mines = _HEADER.unpack_from(data)
    if len(data) != (size := _HEADER.size + 2 * mines):
        raise FormatError(f"an MBF file with {counted(mines, 'mine')} has {size:,} bytes, not {len(data):,}")
    return Layout(from_cells(width, height, struct.iter_unpack("BB", data[_HEADER.size :])))


def _write_layout(layout: Layout) -> bytes:
    height, width = layout.mined.shape
    if max(width, height) > 255:
        raise UsageError(f"an MBF file holds at most 255x255 cells, not {width}x{height}")
    mines = np.argwhere(layout.mined)[:, ::-1].astype(np.uint8)
    return _HEADER.pack(width, height, len(mines)) + mines.tobytes()


def _read_hex(source: Source, request: Request) -> Layout:
    try:
        data = bytes.fromhex(" ".join(source.text.split()))
    except ValueError:
        raise FormatError("MBF as text is pairs of hex digits, such as 04 03 00 01 02 00") from None
    return _read(Source(data), request)


HEX_FORMAT = Format(
    "mbf-hex",
    (),
    lambda source: bool(_HEX.fullmatch(source.text)),
    _read_hex,
    write_layout=lambda layout: _write_layout(layout).hex(" "),
    is_link=True,
)
FORMAT = Format("mbf", (".mbf", ".abf"), _recognises, _read, write_layout=_write_layout, is_binary=True)
