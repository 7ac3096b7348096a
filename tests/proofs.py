"""Checks of explanations that share no code with the solver: a variable for each cell, and PySAT's encodings."""

from brute import around
from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Minisat22


class Referee:
    """Says whether some of these clues can be met, with or without the total, when some cells are given."""

    def __init__(self, board, clues, total=False):
        self.pool, self.solver = IDPool(), Minisat22()
        self.board, self.total = board, total
        self.covered = set()
        for clue in clues:
            beside = [cell for cell in around(clue) if board.holds(cell)]
            cells = [cell for cell in beside if board[cell] in ".F"]
            self.covered.update(cells)
            need = int(board[clue]) - sum(board[cell] == "*" for cell in beside)
            self._exactly(("clue", clue), cells, need, EncType.seqcounter)
        if total:
            self._exactly("total", board.find(".F"), board.mines - len(board.find("*")), EncType.sortnetwrk)

    def _exactly(self, name, cells, need, encoding):
        selector, literals = self.pool.id(name), [self.pool.id(cell) for cell in cells]
        clauses = [[]]
        if 0 <= need <= len(cells):
            clauses = (
                CardEnc.equals(literals, need, vpool=self.pool, encoding=encoding).clauses if cells else []
            )
        for clause in clauses:
            self.solver.add_clause([-selector, *clause])

    def fits(self, clues, given, total=False):
        assumed = [self.pool.id(("clue", clue)) for clue in clues] + [self.pool.id("total")] * total
        assumed += [self.pool.id(cell) * (1 if mined else -1) for cell, mined in given.items()]
        return self.solver.solve(assumed)


def check_forcing(why):
    """The clues force the cell, none can be dropped, and the total is used only if all clues are not enough."""
    opposite, total = {why.cell: why.probability == 0}, why.uses_total
    referee = Referee(why.board, why.board.find("012345678") if total else why.clues, total)
    assert not referee.fits(why.clues, opposite, total)
    for clue in why.clues:
        assert referee.fits(why.clues - {clue}, opposite, total)
    if total:
        assert referee.fits(why.board.find("012345678"), opposite)


def check_steps(board, steps):
    """Each step follows from its own clues and what earlier steps said. Returns all that they said."""
    referee = Referee(
        board, {clue for step in steps for clue in step.clues}, any(s.uses_total for s in steps)
    )
    said = {}
    for step in steps:
        given = {cell: said[cell] for cell in step.premises}
        if not step.cells:
            assert not referee.fits(step.clues, given, step.uses_total)
        for cell in step.cells:
            said[cell] = cell in step.mines
            assert step.assumed or not referee.fits(
                step.clues, given | {cell: not said[cell]}, step.uses_total
            )
    return said
