"""This module makes a game's table, which has a row of figures for each step."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from minelab.core.actions import PathfinderPlan
from minelab.decide.result import SolverResult

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]

CLICKS = ("flag_clicks", "safe_clicks", "cleanup_clicks", "guess_clicks")
_PROGRESS = ("score", "lives", "clock")
_LAST_COLUMNS = (
    *CLICKS,
    "clicks",
    "captured_area",
    "components",
    "component_sizes",
    "risk",
    "guess_seconds",
    "wrong",
    *_PROGRESS,
)


def row_of(result: SolverResult | None, plan: PathfinderPlan, captured_area: int) -> Row:
    """Return the figures of one step, by column."""
    row: Row = dict.fromkeys(CLICKS, 0)
    for action in plan.actions:
        kind = "cleanup" if action.is_cleanup else "safe" if action.type == "click" else action.type
        row[f"{kind}_clicks"] += action.clicks
    row |= {"clicks": sum(row.values()), "captured_area": captured_area, "wrong": 0}
    sizes = (result.components if result else None) or ()
    row |= {"components": len(sizes), "component_sizes": sizes}
    for stage, figures in result.metrics.items() if result else ():
        row |= {f"{stage}_{figure}": value for figure, value in figures.items()}
    if "guess_risk" in row:
        row["risk"] = row.pop("guess_risk")
    return row | {"wrong": len(result.wrong_claims)} if result else row


def table_of(rows: Iterable[Row]) -> "pd.DataFrame":
    """Join rows into a DataFrame.

    A stage's columns are NaN where it did not run, and `risk` where there was no guess. The score, the lives and
    the clock are NaN where the game has none.
    """
    import pandas as pd

    table = pd.DataFrame(list(rows)).rename_axis("step")
    stages = [column for column in table if column not in _LAST_COLUMNS]
    table = table.reindex(columns=[*stages, *_LAST_COLUMNS])
    return table.assign(**{column: pd.to_numeric(table[column]) for column in _PROGRESS})
