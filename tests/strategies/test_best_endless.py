import numpy as np
import pytest
from endless_knowledge import frontier, weighed

import minelab as ml
from minelab.cells import HIDDEN
from minelab.core.board import Standing
from minelab.solver import methods, tracking
from minelab.solver.state.knowledge import Knowledge
from minelab.strategies.endless.networks import BOLD, CAUTIOUS, FEATURES
from minelab.strategies.endless.player import EndlessPlayer, far_click, fitted_policy


def afresh(strategy):
    def choose(board):
        vars(tracking._latest).clear()
        return ml.guess(board, strategy).cell

    return choose


@pytest.mark.parametrize("strategy", [ml.Best(), ml.Best(far_clicks=False), "safest"])
def test_what_is_kept_between_guesses_changes_none(strategy):
    for seed, lives in enumerate([None, 3, 9]):
        fast, fresh, followed = (
            ml.play(ml.Game.endless(seed=seed, lives=lives), way, 9000).guesses
            for way in (strategy, afresh(strategy), lambda board: ml.guess(board, strategy).cell)
        )
        assert fast == fresh == followed


@pytest.mark.parametrize("mode, lives", [(BOLD, None), (CAUTIOUS, 8)])
def test_without_far_clicks_it_picks_as_if_every_cell_had_a_close_look(mode, lives):
    picked = []

    def spy(board):
        pick, knowledge = ml.guess(board, ml.Best(far_clicks=False)), weighed(board)
        player = EndlessPlayer(fitted_policy(), 0.31, far_clicks=False, cautious=True)
        player.choose(knowledge, Standing(lives=lives))
        merits = {cell: player.appraise(knowledge, cell).merits[mode] for cell in frontier(knowledge)}
        assert merits[pick.cell] == pytest.approx(max(merits.values()))
        picked.append(merits[pick.cell] / player.far.indices[mode])
        return pick.cell

    ml.play(ml.Game.endless(seed=3, lives=lives), spy, 2500)
    assert min(picked) < 0.95 and max(picked) > 1


def test_the_kernel_follows_the_networks():
    knowledge = weighed(ml.play(ml.Game.endless(seed=3, lives=None), "safest", 3000).board)
    player = EndlessPlayer(policy := fitted_policy(), 0.31, far_clicks=True, cautious=True)
    player.choose(knowledge, Standing())
    assert len(cells := frontier(knowledge)) > 100
    for cell in cells:
        evaluator, risk = player.appraise(knowledge, cell), knowledge.risk(cell)
        chances = evaluator.safe_rows[:, FEATURES["safe"].index("chance")]
        mine, safe = (
            np.exp(policy.mine(evaluator.mine_row)),
            chances @ np.exp(policy.safe(evaluator.safe_rows)),
        )
        np.testing.assert_allclose(evaluator.points, [mine, safe], rtol=1e-3)
        np.testing.assert_allclose(
            evaluator.indices, mine + evaluator.discounts * safe * (1 - risk) / risk, rtol=1e-3
        )
        above = evaluator.indices - player.far.indices
        np.testing.assert_allclose(evaluator.merits, player.far.indices + np.minimum(above, risk * above))


@pytest.mark.parametrize("lives, far_clicks", [(None, True), (6, True), (None, False)])
def test_candidates_are_in_order_and_their_columns_give_the_score(lives, far_clicks):
    tables, strategy = [], ml.Best(far_clicks=far_clicks)

    def spy(board):
        tables.append((pick := ml.guess(board, strategy)).candidates)
        assert tuple(tables[-1].loc[0, ["x", "y"]]) == pick.cell
        if len(tables) % 5 == 0:
            vars(tracking._latest).clear()
            np.testing.assert_allclose(ml.guess(board, strategy).candidates, tables[-1], atol=1e-6)
        return pick.cell

    ml.play(ml.Game.endless(seed=3, lives=lives), spy, 6000)
    assert len(tables) > 10
    price = far_click(fitted_policy(), 0.31).indices[CAUTIOUS if lives else BOLD]
    for table in tables:
        paying = table.surplus > 1e-6
        assert len(table) > 1 and paying.is_monotonic_decreasing
        assert (np.diff(table.surplus[paying]) < 1e-3).all() and (np.diff(table.score[~paying]) < 1e-3).all()
        np.testing.assert_allclose(table.score - table.surplus / table.risk, price)
        index = table.points_if_mine + table.points_if_safe * (1 - table.risk) / table.risk
        np.testing.assert_allclose(table.score, index, rtol=1e-5)


def test_caution_applies_only_with_few_lives():
    def guesses(strategy, lives):
        return ml.play(ml.Game.endless(seed=3, lives=lives), strategy, 8000).guesses[:25]

    bold = guesses("best", None)
    assert guesses("best", 50) == guesses(ml.Best(caution=False), 8) == bold != guesses("best", 8)


def test_the_last_life_is_played_for_points():
    player = EndlessPlayer(fitted_policy(), 0.31, far_clicks=True, cautious=True)
    modes = [player.mode(Standing(lives=lives)) for lives in (1, 2, 12, 13, None)]
    assert modes == [BOLD, CAUTIOUS, CAUTIOUS, BOLD, BOLD]


def test_far_clicks_can_be_switched_off():
    def far_guesses(strategy):
        far = []

        def spy(board):
            cell = strategy(board)
            far.append(not board.crop(ml.Region(*cell, 1, 1).grown(1)).find("012345678"))
            return cell

        ml.play(ml.Game.endless(seed=1, lives=None), spy, 20_000)
        return sum(far)

    assert far_guesses(ml.Best()) > 0 == far_guesses(ml.Best(far_clicks=False))


def rate(strategy, density=0.31):
    outcomes = [ml.play(ml.Game.endless(density, seed, None), strategy, 50_000) for seed in range(6)]
    return sum(o.score for o in outcomes) / sum(o.lives_lost for o in outcomes)


def test_it_earns_more_for_a_life_than_safest():
    assert rate("best") > 1100 > 1000 > rate("safest")


@pytest.mark.parametrize("density", [0.29, 0.34, 0.38])
def test_it_does_so_at_other_densities_too(density):
    assert rate("best", density) > 1.1 * rate("safest", density)


def test_old_odds_stay_right_when_the_game_moves_on():
    game = ml.Game.endless(seed=2, lives=None)
    early = ml.play(game, max_score=500).board
    odds = ml.probabilities(early)
    before = odds.window(odds.region)
    later = ml.probabilities(ml.play(game, max_score=3000).board)
    np.testing.assert_allclose(odds.window(odds.region), before, atol=1e-12)
    vars(tracking._latest).clear()
    np.testing.assert_allclose(later.array, ml.probabilities(game.board).array, atol=1e-12)


def test_a_component_too_hard_to_count_is_estimated_and_the_game_goes_on():
    game = ml.Game.endless(seed=4, lives=None)
    field = ml.Region(100, 100, 44, 44)
    mined = game.layout(field)
    for x, y in field.cells():
        if x % 2 == y % 2 == 0 and not mined[y - field.y, x - field.x]:
            game.reveal((x, y))
    knowledge = Knowledge.of(game.board)
    assert not methods.count_components(knowledge)
    hard = [cell for cell in field.cells() if knowledge.code(cell) == HIDDEN and knowledge.is_estimated(cell)]
    assert len(hard) > 200 and all(0 < knowledge.risk(cell) < 1 for cell in hard)
    before = game.score
    outcome = ml.play(game, "best", before + 4000)
    assert outcome.score >= before + 4000
    assert outcome.lives_lost == sum(outcome.board[cell] == "*" for cell in outcome.guesses)
