"""DIMACS and OPB, as other solvers and the formats' own grammars read them."""

import re

import brute
import numpy as np
import pytest
from pysat.formula import CNF
from pysat.solvers import Cadical153, Minisat22

import minelab as ml

EDGES = [
    "# mines: 1\n1*",
    "# mines: 0\n1+",
    "# mines: 2\n1*",
    "# mines: 0\n*.",
    "# mines: 1\n1+.",
    "# mines: 9\n1.",
]


def cells_in(text):
    return {int(v): (int(x), int(y)) for v, x, y in re.findall(r"^[c*] cell (\d+) (\S+) (\S+)$", text, re.M)}


def certain_cells(text):
    """By CaDiCaL, where minelab itself asks MiniSat."""
    cells = cells_in(text)
    with Cadical153(bootstrap_with=CNF(from_string=text).clauses) as solver:
        unseen, certain = {*cells, *(-v for v in cells)}, set()
        while unseen:
            solver.set_phases(list(unseen))
            if solver.solve([literal := unseen.pop()]):
                unseen.difference_update(solver.get_model())
            else:
                certain.add(-literal)
                solver.add_clause([-literal])
    return {cells[-v] for v in certain if v < 0}, {cells[v] for v in certain if v > 0}


def small_boards():
    """Each with its layouts, as sets of mines. Impossible ones are among them."""
    boards = [*map(ml.Board.from_text, EDGES), *map(brute.small_board, range(90))]
    for board in boards + [board.with_total() for board in boards[::3]]:
        hidden, bits = brute.layouts(board)
        layouts = [frozenset(c for c, bit in zip(hidden, row, strict=True) if bit) for row in bits]
        for cell in () if board.endless else set(board.find(".F")) - set(hidden):
            layouts += [layout | {cell} for layout in layouts[:1000]]
        if len(layouts) < 500:
            yield board, set(layouts)


def test_another_solver_finds_the_same_certain_cells():
    for board, answer in list(zip(ml.data.positions("expert"), ml.data.answers("expert"), strict=True))[::57]:
        wanted = tuple(set(map(tuple, answer[kind])) for kind in ("safe", "mined"))
        assert certain_cells(ml.export(board, "dimacs")) == wanted


def test_the_cnf_has_one_model_for_each_layout():
    for board, layouts in small_boards():
        text = ml.export(board, "dimacs")
        cells = cells_in(text)
        header, *lines = [line for line in text.splitlines() if line[0] != "c"]
        variables, clauses = map(int, header.removeprefix("p cnf ").split())
        assert clauses == len(lines) and all(re.fullmatch(r"(-?[1-9]\d* )*0", line) for line in lines)
        assert variables == max([0, *cells, *(abs(int(v)) for line in lines for v in line.split())])
        assert " ".join(["c p show", *map(str, cells), "0"]) in text.splitlines()
        if "0" in lines:
            assert not layouts, board
            continue
        with Minisat22(bootstrap_with=CNF(from_string=text).clauses) as solver:
            if not variables:
                assert layouts == {frozenset()}
                continue
            solver.add_clause([variables, -variables])  # so that free variables are listed too
            models = [frozenset(cells[v] for v in model if v in cells) for model in solver.enum_models()]
        assert len(models) == len(layouts) and set(models) == layouts, board


def test_the_opb_keeps_to_the_grammar_and_has_one_model_for_each_layout():
    for board, layouts in small_boards():
        text = ml.export(board, "opb")
        header = re.match(r"\* #variable= (\d+) #constraint= (\d+)\n", text)
        variables, constraints = map(int, header.groups())
        lines = [line for line in text.splitlines() if line[0] != "*"]
        rows = [re.fullmatch(r"((?:\+1 x[1-9]\d* )+)(>?=) (-?\d+) ;", line).groups() for line in lines]
        rows = [([int(v) - 1 for v in re.findall(r"x(\d+)", terms)], r, int(n)) for terms, r, n in rows]
        assert constraints == len(rows)
        assert {v for terms, _, _ in rows for v in terms} == set(range(variables))
        models = (np.arange(1 << variables)[:, None] >> np.arange(variables)) & 1
        for terms, relation, n in rows:
            sums = models[:, terms].sum(axis=1)
            models = models[sums == n if relation == "=" else sums >= n]
        found = {frozenset(cell for v, cell in cells_in(text).items() if model[v - 1]) for model in models}
        assert len(models) == len(layouts) and found == layouts, board


def test_the_total_costs_a_few_clauses_a_cell():
    text = ml.export(ml.Board.blank(ml.Region(0, 0, 50, 50), 500), "dimacs")
    assert len(CNF(from_string=text).clauses) < 15 * 2500
    with pytest.raises(ml.UsageError, match="at most 100,000"):
        ml.export(ml.Board.blank(ml.Region(0, 0, 400, 400), 500), "dimacs")


def test_flags_are_trusted_through_constraints():
    board = ml.Board.from_text("1F\n..", mines=1)
    assert certain_cells(ml.export(board, "dimacs")) == (set(), set())
    assert certain_cells(ml.export(ml.constraints(board, True), "dimacs")) == ({(0, 1), (1, 1)}, set())


@pytest.mark.parametrize(("name", "format"), [("a.cnf", "dimacs"), ("a.dimacs", "dimacs"), ("a.OPB", "opb")])
def test_saved_by_suffix_and_never_mistaken_for_a_board(tmp_path, name, format):
    board = ml.Board.from_text("1.\n..", mines=1)
    ml.save(board, tmp_path / name)
    assert (tmp_path / name).read_text() == ml.export(board, format)
    with pytest.raises(ml.FormatError, match="writes and does not read"):
        ml.load(tmp_path / name)
