"""Builds the Format of a replay from a function that reads its EventLog."""

from collections.abc import Callable
from typing import Any

from minelab.display import printable
from minelab.errors import FormatError, UsageError
from minelab.formats.format import Format, Request
from minelab.formats.replays.events import EventLog
from minelab.formats.replays.playback import Playback, play_back
from minelab.formats.source import Source

MOST_BYTES = 16_000_000


def replay_format(
    name: str,
    recognises: Callable[[bytes], bool],
    read_log: Callable[[bytes], EventLog],
    write: Callable[[Playback], Any] | None = None,
    is_binary: bool = True,
    program: str = "unknown",
) -> Format:
    """Return a replay's Format. `program` is the program that writes it, unless a file names another."""

    def read(source: Source, request: Request) -> Playback:
        check_bytes(source)
        log = read_log(source.data)
        return play_back(log, request.unfinished)._replace(
            player=printable(_name(log.player, request.encoding)).strip(),
            format=name,
            program=printable(log.program).strip() or program,
            path=source.path,
            name=source.path.name if source.path else "",
        )

    return Format(
        name,
        (f".{name}",),
        lambda source: recognises(source.data),
        read,
        write_replay=write,
        is_binary=is_binary,
        holds_replays=True,
    )


def check_bytes(source: Source) -> None:
    if len(source.data) > MOST_BYTES:
        raise FormatError(f"the file is over the limit of {MOST_BYTES:,} bytes for a replay")


def _name(player: bytes | str, encoding: str) -> str:
    try:
        return player if isinstance(player, str) else player.decode(encoding, "replace")
    except (LookupError, TypeError, ValueError):
        raise UsageError(f"encoding must name a text encoding, such as 'gbk', not {encoding!r}") from None
