"""A recording names its game, carries running totals, and can be followed while it grows."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import minelab as ml
from minelab.core.actions import PathfinderAction, PathfinderPlan
from minelab.live.description import describe
from minelab.live.sites import SITES
from minelab.storage import packed_lines
from minelab.storage.recorder import Recorder


@pytest.fixture
def path(tmp_path):
    return tmp_path / "game.jsonl"


def test_each_line_holds_the_games_totals(path):
    game, totals = ml.Game.endless(0.33, 5, 20, points_per_life=200), []
    ml.play(game, "safest", 1500)
    session = ml.Session(game, path, strategy="safest")
    session.listeners.append(
        lambda step: totals.append([game.score, game.lives, game.lives_lost, step.clock])
    )
    session.run(steps=60)
    header, *lines = map(json.loads, path.read_text().splitlines())
    steps = ml.load_recording(path)
    assert 0 < header["lives_lost"] < steps.lives_lost == game.lives_lost
    for found in (steps.progress, pd.DataFrame(lines)[list(steps.progress)]):
        assert found.to_numpy().tolist() == [pytest.approx(row, abs=1e-6) for row in totals]
    pd.testing.assert_frame_equal(steps.table, session.table, atol=1e-5)
    assert steps.game == {
        "host": "simulator",
        "density": 0.33,
        "seed": 5,
        "lives": 20,
        "points_per_life": 200,
    }


def test_a_walled_game_is_named_by_its_seed_or_by_its_layout(path):
    ml.Session(ml.Game(9, 8, 10, 7, "opening"), path)
    size = {"host": "simulator", "width": 9, "height": 8, "mines": 10}
    assert ml.load_recording(path).game == size | {"seed": 7, "first_click": "opening", "start": None}
    ml.Session(ml.Game.from_layout([[0, 1, 0], [0, 0, 0]]), path, overwrite=True)
    assert ml.load_recording(path).game["layout"] == [".*.", "..."]


@pytest.mark.parametrize(
    "url, kept",
    [
        (
            "https://ann:secret@example.org:8443/play;id=secret?key=secret#secret",
            "https://example.org:8443/play",
        ),
        ("file:///home/secret/game.html?secret", "file:game.html"),
    ],
)
def test_an_address_is_described_without_its_secrets(url, kept):
    for site in ("1000mines", "any", "minesweeper-for-web"):
        described = describe(SITES[site](url=url))
        assert (described["site"], described["url"]) == (site, kept) and "secret" not in json.dumps(described)


def test_a_step_may_hold_several_guesses(path):
    session = ml.Session(ml.Game(9, 9, 10, 1))
    recorder = Recorder.create(path, session.storage.snapshot, session.player, session.host, False)
    guesses = [PathfinderAction("guess", (x, 0), 0.9 - x / 10, f"guess {x}", 1) for x in range(3)]
    recorder.add(replace(session.step(), plan=PathfinderPlan(guesses)), session.storage.snapshot)
    recorder.flush()
    (step,) = ml.load_recording(path)
    assert list(step.plan.actions) == guesses and [a.cell for a in step.result.actions] == [
        a.cell for a in guesses
    ]


@pytest.mark.parametrize("piece", [pytest.param(1, marks=pytest.mark.slow), 37, 5000])
def test_a_file_is_followed_however_its_bytes_arrive(piece, path, tmp_path):
    ml.Session(ml.Game(6, 6, 5, 2), tmp_path / "whole").run(steps=3)
    data, whole = (tmp_path / "whole").read_bytes(), ml.load_recording(tmp_path / "whole")
    followed, added = ml.Recording(path), 0
    for size in range(0, len(data) + piece, piece):
        path.write_bytes(data[:size])
        added += followed.refresh()
        assert added == len(followed) == max(data[: size + 1].count(b"\n") - 1, 0)
    assert [step.plan for step in followed] == [step.plan for step in whole] and followed.final == whole.final


def test_following_reads_in_parts_and_notices_damage_and_another_game(path):
    session = ml.Session(ml.Game.endless(seed=4, lives=None), path, strategy="safest")
    session.run(steps=5)
    followed = ml.load_recording(path)
    assert len(followed.table) == 5
    session.run(steps=3)
    assert [followed.refresh(most_bytes=1), followed.refresh(), followed.refresh()] == [1, 2, 0]
    assert len(followed.table) == len(followed.progress) == 8 and followed.final == session.board
    with path.open("a") as file:
        file.write("{}\n")
    with pytest.raises(ml.FormatError, match="line 10"):
        followed.refresh()
    ml.Session(ml.Game.endless(seed=5, lives=None), path, overwrite=True, strategy="safest").run(steps=20)
    with pytest.raises(ml.FormatError, match="has been replaced"):
        followed.refresh()
    assert followed[-1].after == session.board


def test_packed_lines_come_back_in_any_order(monkeypatch):
    monkeypatch.setattr(packed_lines, "_BYTES_A_BLOCK", 30)
    lines, packed = [f"é{n}" * (n % 7) for n in range(100)], packed_lines.PackedLines()
    for line in lines:
        packed.append(line)
    order = [n * 37 % 100 for n in range(100)]
    assert len(packed) == 100 and [packed[n] for n in order] == [lines[n] for n in order]
