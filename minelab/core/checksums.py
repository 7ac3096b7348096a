"""Checksums for what is stored, so that damage is refused and never read as something else."""

import json
import zlib
from typing import Any

Record = dict[str, Any]


def checksum(data: bytes) -> str:
    """Eight hex digits."""
    return f"{zlib.crc32(data):08x}"


def compact(record: Record) -> str:
    """JSON in ASCII, with no spaces."""
    return json.dumps(record, separators=(",", ":"))


def with_checksum(record: Record) -> str:
    """The compact JSON, with its checksum added as the last key."""
    text = compact(record)
    return f'{text[:-1]},"check":"{checksum(text.encode())}"}}'


def verify_checksum(record: Record) -> None:
    """The checksum is of the values, so a file that was only laid out anew still passes."""
    if record["check"] != checksum(compact({key: record[key] for key in record if key != "check"}).encode()):
        raise ValueError("it is damaged or was edited, as its checksum shows")
