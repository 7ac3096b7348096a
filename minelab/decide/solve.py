"""This module defines `solve`, which decides one step on one board."""

from minelab.core.board import Board
from minelab.core.interrupts import stoppable
from minelab.decide.player import DEFAULT_BYPASS_AT, Player, as_player
from minelab.decide.player_state import PlayerState
from minelab.decide.result import SolverResult
from minelab.solver.conflict import naming_conflicts
from minelab.solver.methods import check_possible
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.base import Strategy
from minelab.strategies.names import DEFAULT_STRATEGY


@stoppable
def solve(
    board: Board,
    allow_guess: bool = True,
    enable_cleanup: bool | str = True,
    csp: str = "sat",
    strategy: Strategy | Player = DEFAULT_STRATEGY,
    bypass_at: float | None = DEFAULT_BYPASS_AT,
    trust_flags: bool = False,
    *,
    player: Player | None = None,
) -> SolverResult:
    """Decide the next step on a board: which cells to flag, which to open, and what to guess if none is safe.

    Reduction, which looks at one clue at a time, runs first. A constraint solver (CSP) then finds every other
    certain cell.

    Args:
        board: The position.
        allow_guess: Whether to add a guess when no cell is safe.
        enable_cleanup: Whether to suggest clicks on open numbers on which a chord is likely to open cells.
            With "everywhere", every unfinished number beside a newly decided cell is suggested.
        csp: The constraint solver: "sat" or "count". Both find the same cells.
        strategy: How to guess. `Player` lists the choices.
        bypass_at: The constraint solver is skipped when reduction finds this many actions, including a safe
            cell. With None, it always runs.
        trust_flags: Whether flags count as known mines. By default they count as hidden cells.
        player: A `Player` to use in place of `allow_guess`, `enable_cleanup`, `csp`, `strategy` and
            `bypass_at`.

    Returns:
        The actions, and what each stage found.

    Raises:
        ImpossibleBoard: No layout of mines fits the board.
        TooHard: The board needs more work than the solver's budget allows.
        UsageError: An argument is not valid, or a guess is needed on a board that has no mine total.

    Examples:
        >>> sorted(ml.solve(ml.Board.from_text("...\\n121", mines=2)).mines)
        [(0, 0), (2, 0)]
    """
    options = {"allow_guess": allow_guess, "enable_cleanup": enable_cleanup, "bypass_at": bypass_at}
    player = as_player(player, csp=csp, strategy=strategy, **options)
    knowledge = Knowledge.of(board, trust_flags)
    result = PlayerState(player, None, board, trust_flags).decide(knowledge, board).result
    if result.csp is None or not player.is_complete:
        with naming_conflicts(board, trust_flags):
            check_possible(knowledge)
    return result
