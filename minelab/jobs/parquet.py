"""Parquet files with a checksum of every byte."""

import json
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from minelab.core.checksums import checksum

# Parquet's own checksums leave out the pages' headers and the footer. So the footer also holds one of the
# whole file, taken while its digits are zeros.
_LABEL, _ZEROS = b"minelab-crc32:", b"00000000"


def table_bytes(table: pa.Table, header: dict[str, Any]) -> bytes:
    sink = pa.BufferOutputStream()
    metadata = {"minelab": json.dumps(header), "minelab-check": _LABEL + _ZEROS}
    pq.write_table(
        table.replace_schema_metadata(metadata), sink, compression="zstd", write_page_checksum=True
    )
    data = sink.getvalue().to_pybytes()
    before, label, after = data.rpartition(_LABEL)
    return before + label + checksum(data).encode() + after[len(_ZEROS) :]


def is_damaged(data: bytes) -> bool:
    before, label, after = data.rpartition(_LABEL)
    stored, rest = after[: len(_ZEROS)], after[len(_ZEROS) :]
    return stored != checksum(before + label + _ZEROS + rest).encode()


def table_in(data: bytes, is_checked: bool, columns: list[str] | None = None) -> tuple[pa.Table, Any]:
    """Return the table and its header. Raise ValueError if the file is damaged."""
    if is_checked and is_damaged(data):
        raise ValueError("it is damaged, as its checksum shows")
    with pq.ParquetFile(pa.BufferReader(data)) as file:
        return file.read(columns, use_threads=False), json.loads(file.metadata.metadata[b"minelab"])
