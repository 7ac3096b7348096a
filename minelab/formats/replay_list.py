"""A list of replays, with the reasons why other files did not open."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from minelab.display import counted, printable, spreadsheet_safe
from minelab.errors import MinelabError, MinelabWarning, warn
from minelab.formats.replay import Replay
from minelab.formats.replays.evfs import EvfsGames, several_games
from minelab.formats.replays.playback import Playback
from minelab.formats.replays.steps import ReplaySteps
from minelab.remedies import Wording

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ("width", "height", "mines", "state", "seconds", "bbbv")


class Replays(list[Replay]):
    """A list of the replays that opened. `load_replays` returns one. `errors` says why any others did not open."""

    def __init__(self, replays: Iterable[Replay] = ()) -> None:
        super().__init__(replays)
        self.failures: dict[Path, MinelabError] = {}

    @property
    def errors(self) -> dict[Path, str]:
        """The reason why each file or game that is missing from the list did not open, by its path."""
        return {path: str(error) for path, error in self.failures.items()}

    def add(self, found: Playback | EvfsGames, path: Path | None) -> None:
        """Add the games of one file."""
        games, errors = found if isinstance(found, EvfsGames) else ([found], {})
        self.extend(map(Replay, games))
        self.failures |= {(path.parent if path else Path()) / name: why for name, why in errors.items()}

    @property
    def table(self) -> "pd.DataFrame":
        """A DataFrame with a row for each replay. Names are escaped, so that no spreadsheet runs one as a formula."""
        import pandas as pd

        rows = [
            (
                spreadsheet_safe(replay.name),
                spreadsheet_safe(replay.player),
                *(getattr(replay, column) for column in _COLUMNS),
            )
            for replay in self
        ]
        return pd.DataFrame(rows, columns=["file", "player", *_COLUMNS])

    @property
    def stats(self) -> "pd.DataFrame":
        """The `table`, with each game's date and statistics added. `ml.views.trend` draws it."""
        import pandas as pd

        from minelab.formats.replays.stats import NAMES

        figures = pd.DataFrame([replay.figures for replay in self], columns=NAMES).drop(columns="bbbv")
        return self.table.assign(date=pd.to_datetime([replay.date for replay in self])).join(figures)

    @property
    def steps(self) -> ReplaySteps:
        """The steps of the only game in the list. With more games than one, this raises FormatError."""
        if len(self) != 1 or self.errors:
            raise several_games(len(self) + len(self.errors))
        return self[0].steps

    def warn_of_errors(self) -> None:
        """Warn of the files that did not open, for a caller whose user will not see `errors`."""
        if self.errors:
            warn(FilesNotOpened(self.failures))

    def refusals(self, wording: Wording) -> list[str]:
        """Return a line for each file or game that did not open."""
        return _refusals(self.failures, wording)

    def __repr__(self) -> str:
        return "\n".join([f"<{counted(len(self), 'replay')}>", *self.refusals(Wording())])


class FilesNotOpened(MinelabWarning):
    def __init__(self, failures: dict[Path, MinelabError]) -> None:
        self._failures = failures
        super().__init__()

    def worded(self, wording: Wording) -> str:
        return "\n".join(_refusals(self._failures, wording))


def _refusals(failures: dict[Path, MinelabError], wording: Wording) -> list[str]:
    return [printable(f"not opened: {path.name}: {why.worded(wording)}") for path, why in failures.items()]
