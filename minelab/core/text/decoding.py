"""Decodes a text file, whichever editor or spreadsheet saved it."""

import json


def decoded(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or UTF-32, with or without a byte order mark. Damaged bytes become U+FFFD."""
    return data.decode(json.detect_encoding(data), "replace")
