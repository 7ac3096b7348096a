import random

import minelab as ml

FLAG, CLICK, GUESS = ml.SolverActionType


def action(x, kind, reasoning="reduction", confidence=1.0):
    return ml.SolverAction((x, 0), kind, confidence, reasoning)


def test_an_action_made_without_clicks_is_the_one_that_the_planner_makes():
    for kind in (FLAG, CLICK, GUESS):
        for reasoning in ("reduction", "cleanup"):
            (planned,) = ml.ActionPlannerController().plan([action(0, kind, reasoning)]).actions
            assert ml.PathfinderAction(kind.value, (0, 0), 1.0, reasoning) == planned


def test_order_type_clicks_and_button():
    actions = [
        action(0, GUESS, "safest", 0.8),
        action(1, CLICK, "a cleanup click"),
        action(2, CLICK),
        action(3, FLAG, "cleanup"),
    ]
    plan = ml.ActionPlannerController().plan(actions, [action(4, CLICK, "chord")])
    assert [(a.cell[0], a.type, a.clicks, a.button, a.confidence, a.reasoning) for a in plan.actions] == [
        (3, "flag", 1, "right", 1.0, "cleanup"),
        (2, "click", 2, "left", 1.0, "reduction"),
        (1, "click", 1, "left", 1.0, "a cleanup click"),
        (4, "click", 1, "left", 1.0, "chord"),
        (0, "guess", 1, "left", 0.8, "safest"),
    ]
    assert plan.overlay_path is None
    assert plan.summary == "1 flag + 1 safe + 1 guess"


def test_the_sort_is_stable_and_keeps_repeats():
    actions = [action(9, CLICK, "sat"), action(5, FLAG), action(1, CLICK), action(2, FLAG), action(9, CLICK)]
    plan = ml.ActionPlannerController().plan(iter(actions))
    assert [a.cell[0] for a in plan.actions] == [5, 2, 9, 1, 9]


def test_nothing_is_invented():
    assert ml.ActionPlannerController().plan([]).actions == []
    assert ml.ActionPlannerController().frame([]) == []


def test_frames_cover_every_cell():
    rng = random.Random(0)
    for spread in (5, 50, 5000):
        cells = {(rng.randint(-spread, spread), rng.randint(-spread, spread)) for _ in range(200)}
        regions = ml.ActionPlannerController().frame(cells)
        assert all(any(region.holds(cell) for region in regions) for cell in cells)


def test_near_cells_share_a_frame_and_far_ones_do_not():
    near, far = ml.Region(-2, -2, 4, 4), ml.Region(1000, 1000, 3, 3)
    assert ml.ActionPlannerController().frame([*near.cells(), *far.cells()]) == [near, far]
