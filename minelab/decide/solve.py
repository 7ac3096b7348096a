"""`solve`: one step on one board."""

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
    """One step's actions. The CSP is skipped when reduction gives `bypass_at` actions, a safe cell among them.

    A `player` takes the place of the options.

    >>> sorted(ml.solve(ml.Board.from_text("...\\n121", mines=2)).mines)
    [(0, 0), (2, 0)]
    """
    options = {"allow_guess": allow_guess, "enable_cleanup": enable_cleanup, "bypass_at": bypass_at}
    player = as_player(player, csp=csp, strategy=strategy, **options)
    knowledge = Knowledge.of(board, trust_flags)
    result = PlayerState(player, None, board, trust_flags).decide(knowledge, board)
    if result.csp is None or not player.is_complete:
        with naming_conflicts(board, trust_flags):
            check_possible(knowledge)
    return result
