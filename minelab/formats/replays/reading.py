"""Makes a format of a reader of tapes."""

from collections.abc import Callable
from typing import Any

from minelab.display import printable
from minelab.errors import FormatError, UsageError
from minelab.formats.format import Format, Request
from minelab.formats.replays.events import Tape
from minelab.formats.replays.playback import Playback, play_back
from minelab.formats.source import Source

MOST_BYTES = 16_000_000


def replay_format(
    name: str,
    recognises: Callable[[bytes], bool],
    read_tape: Callable[[bytes], Tape],
    write: Callable[[Playback], Any] | None = None,
    is_binary: bool = True,
    program: str = "unknown",
) -> Format:
    """`program` is where the games of this format were played, unless a tape names another."""

    def read(source: Source, request: Request) -> Playback:
        check_bytes(source)
        tape = read_tape(source.data)
        return play_back(tape, request.unfinished)._replace(
            player=printable(_name(tape.player, request.encoding)).strip(),
            format=name,
            program=printable(tape.program).strip() or program,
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
