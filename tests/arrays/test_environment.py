"""The Gymnasium environments, against `Game` and against Gymnasium's own vector environment."""

import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers

import minelab as ml

NAME = "minelab.arrays:Minesweeper-v0"


def make(**options):
    return gymnasium.make(NAME, **options).unwrapped


def safe_action(env, game):
    return np.flatnonzero(env.action_masks() & ~game.layout().ravel())[-1]


@pytest.mark.parametrize("options", [{}, {"board": "6x5/7", "solver": "sat", "probabilities": True}])
def test_the_checker_has_no_complaint(options):
    with warnings.catch_warnings(action="error"):
        check_env(make(**options))


@pytest.mark.parametrize("first_click", ["any", "safe", "opening"])
def test_a_seed_gives_the_game_of_that_seed(first_click):
    env, draws, states = make(board=(7, 4, 3), first_click=first_click), np.random.default_rng(0), set()
    for seed in [*range(30), None, None, 2**53 - 1]:
        _, info = env.reset(seed=seed)
        game = ml.Game(7, 4, 3, env.game_seed if seed is None else seed, first_click)
        while game.state == "playing":
            action = draws.choice(np.flatnonzero(info["action_mask"]))
            cells, _, terminated, truncated, info = env.step(action)
            game.open((action % 7, action // 7))
            assert (cells == game.board.codes).all() and env.board == game.board
            assert (terminated, truncated) == (game.state != "playing", False)
            assert info["is_success"] is (game.state == "won")
        states.add(game.state)
    assert states == {"won", "lost"}


@pytest.mark.parametrize("solver", ["reduction", "subset", ["reduction", "sat"]])
def test_the_solver_plays_what_play_would_and_the_chances_are_exact(solver):
    env = make(solver=solver, probabilities=True)
    player = ml.Player(solver, allow_guess=False)
    for seed in range(4):
        game, action, terminated = ml.Game(30, 16, 99, seed), 0, False
        assert (env.reset(seed=seed)[0]["cells"] == 10).all()
        while not terminated:
            seen, _, terminated, _, _ = env.step(action)
            game.open((action % 30, action // 30))
            board = ml.play(game, player).board
            assert (seen["cells"] == board.codes).all()
            assert (seen["probabilities"] == np.nan_to_num(ml.probabilities(board).array)).all()
            action = None if terminated else safe_action(env, game)
        assert game.state == "won"


def test_the_rewards_are_those_documented():
    env, game = make(board="5x4/6", rewards={"win": 10}), ml.Game(5, 4, 6, seed=0)
    env.reset(seed=0)
    game.open((0, 0))
    first = env.step(0)[1]
    assert first == pytest.approx((game.board.codes <= 8).sum() / 14)
    losing, stalling = copy.deepcopy(env), copy.deepcopy(env)
    assert losing.step(game.layout().argmax())[1:4] == (-1, True, False)
    assert [stalling.step(0)[1:4] for _ in range(20)] == [(-1 / 20, False, n == 19) for n in range(20)]
    total, terminated = first, False
    while not terminated:
        _, reward, terminated, _, _ = env.step(safe_action(env, game))
        total += reward
    assert total == pytest.approx(11)
    for ended in (env, losing, stalling):
        with pytest.raises(ResetNeeded):
            ended.step(0)


@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_games_that_look_alike_give_the_same_whatever_their_mines(render_mode):
    env, first, layouts = make(board="4x4/5", probabilities=True, render_mode=render_mode), {}, set()
    for seed in range(20):
        given = env.reset(seed=seed), env.step(5), env.render()
        assert data_equivalence(given, first.setdefault(str(env.board), given), exact=True)
        layouts.add(env.game_seed)
    assert 1 < len(first) < len(layouts) / 2
    assert len({np.asarray(frame).tobytes() for *_, frame in first.values()}) == len(first)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("options", [{"max_episode_steps": 3}, {"solver": "subset", "probabilities": True}])
def test_the_vector_environment_is_a_sync_one_and_overwrites_nothing(mode, options):
    options = {"board": "4x3/3", "render_mode": "ansi", **options}
    ours = gymnasium.make_vec(NAME, 3, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(NAME, 3, "sync", {"autoreset_mode": mode}, **options)
    assert ours.observation_space == theirs.observation_space and ours.metadata["autoreset_mode"] is mode
    kept, wanted = [], []
    for seed, steps in ((5, 250), (None, 10), ([1, None, 9], 10)):  # the first outlasts the seeds drawn ahead
        kept.append(ours.reset(seed=seed))
        wanted.append(theirs.reset(seed=seed))
        for actions in np.random.default_rng(0).integers(12, size=(steps, 3)):
            kept.append(ours.step(actions))
            wanted.append(copy.deepcopy(theirs.step(actions)))
            over = kept[-1][2] | kept[-1][3]
            if mode is AutoresetMode.DISABLED and over.any():
                kept.append(ours.reset(options={"reset_mask": over})[0])
                wanted.append(theirs.reset(options={"reset_mask": over})[0])
        assert ours.render() == theirs.render()
    assert data_equivalence(kept, wanted, exact=True)


def test_the_vector_environment_names_its_games():
    envs = gymnasium.make_vec("minelab.arrays:Minesweeper-v0", num_envs=3, board="beginner")
    envs.reset()
    cells, *_ = envs.step(np.zeros(3, int))
    for seen, seed in zip(cells, envs.unwrapped.game_seeds.tolist(), strict=True):
        game = ml.Game(9, 9, 10, seed)
        game.open((0, 0))
        assert (seen == game.board.codes).all()


def test_it_works_under_the_standard_vector_wrappers():
    envs = gymnasium.make_vec(NAME, 4, board="3x3/1", rewards={"waste": 0})
    envs = wrappers.FlattenObservation(wrappers.RecordEpisodeStatistics(envs))
    envs = wrappers.NormalizeReward(wrappers.NormalizeObservation(envs))
    _, infos = envs.reset(seed=0)
    envs.action_space.seed(0)
    returns = []
    for _ in range(20):
        seen, *_, infos = envs.step(envs.action_space.sample(tuple(infos["action_mask"])))
        returns += list(infos["episode"]["r"][infos["is_success"]]) if "episode" in infos else []
    assert seen.shape == (4, 9) and len(returns) > 5 and returns == pytest.approx([2] * len(returns))
    _, infos = wrappers.DictInfoToList(envs.unwrapped).reset()
    assert [info["action_mask"].sum() for info in infos] == [9] * 4


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"board": "endless"}, "a size such as"),
        ({"board": "3x3/9"}, "room for 8"),
        ({"board": "3x3/9", "first_click": "any"}, "won before"),
        ({"board": "1000x1000/9", "num_envs": 1000}, "over 100,000,000"),
        ({"solver": [len]}, "built-in"),
        ({"rewards": {"wins": 1}}, "'win'"),
        ({"rewards": {"win": float("nan")}}, "finite"),
        ({"probabilities": "no"}, "True or False"),
        ({"autoreset_mode": "never"}, "NextStep"),
    ],
)
def test_bad_options_are_refused(options, words):
    with pytest.raises(ml.UsageError, match=words):
        gymnasium.make_vec(NAME, **options)


def test_bad_actions_are_refused_and_change_nothing():
    envs = gymnasium.make_vec(NAME, 2, board="3x3/1")
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])
    envs.reset(seed=0)
    for actions in ([0, 9], [-1, 0], [0], [0.0, 1.0], [[0, 0], [1, 1]], None):
        with pytest.raises(ml.UsageError, match=r"row \* width \+ column"):
            envs.step(actions)
    assert envs.action_masks().all()
