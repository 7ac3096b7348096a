"""Stored data carries checksums, so that a damaged file is refused and never read as something else."""

import json
import zlib
from typing import Any

Record = dict[str, Any]


def checksum(data: bytes) -> str:
    """Return the CRC-32 of the data, as eight hexadecimal digits."""
    return f"{zlib.crc32(data):08x}"


def compact(record: Record) -> str:
    """Return the record as JSON, in ASCII and with no spaces."""
    return json.dumps(record, separators=(",", ":"))


def with_checksum(record: Record) -> str:
    """Return the record as compact JSON, with its checksum added as the last key."""
    text = compact(record)
    return f'{text[:-1]},"check":"{checksum(text.encode())}"}}'


def verify_checksum(record: Record) -> None:
    """Raise ValueError if the record does not match its checksum.

    The checksum covers the values and not their spacing, so a file that was only reformatted still passes.
    """
    if record["check"] != checksum(compact({key: record[key] for key in record if key != "check"}).encode()):
        raise ValueError("it is damaged or was edited, as its checksum shows")


def is_as_written(text: str) -> bool:
    """Return whether a text is exactly what `with_checksum` wrote. This is quicker than `verify_checksum`."""
    content, _, check = text.rpartition(',"check":')
    expected = checksum(content.encode() + b"}")
    return check == f'"{expected}"}}'
