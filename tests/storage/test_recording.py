import json
from types import SimpleNamespace

import pytest

import minelab as ml
from minelab.storage import history, recording


def record(game, path, steps=None):
    session, made = ml.Session(game, record=path), []
    while session.state == "playing" and len(made) != steps:
        made.append(session.step())
    return made


@pytest.mark.parametrize(
    "make", [lambda: ml.Game(16, 16, 40, 3), lambda: ml.Game.endless(seed=4, lives=None)]
)
def test_steps_come_back_as_they_were(make, tmp_path):
    game = make()
    made = record(game, tmp_path / "game.jsonl", 70)
    loaded = ml.load_recording(tmp_path / "game.jsonl")
    assert loaded.final == game.board and loaded.final.standing == game.board.standing
    for live, in_order in zip(made, loaded, strict=True):
        for step in (in_order, loaded[live.number]):
            assert step.board.to_text() == live.board.to_text() and step.after == live.after
            assert (step.plan, step.to_visualize, step.state) == (live.plan, live.to_visualize, live.state)
            for part in ("actions", "cleanup_actions", "reduction", "csp"):
                assert getattr(step.result, part) == getattr(live.result, part)
            region = live.board.region.grown(3)
            assert (step.snapshot.statuses(region) == live.snapshot.statuses(region)).all()


def test_a_cut_at_any_byte_keeps_every_complete_step(tmp_path):
    made = record(ml.Game(6, 6, 5, 2), tmp_path / "whole.jsonl", 3)
    data = (tmp_path / "whole.jsonl").read_bytes()
    assert len(made) == 3
    for size in range(len(data) + 1):
        (tmp_path / "cut.jsonl").write_bytes(data[:size])
        loaded = ml.load_recording(tmp_path / "cut.jsonl")
        assert len(loaded) == max(data[: size + 1].count(b"\n") - 1, 0)
        assert not loaded or loaded.final == made[len(loaded) - 1].after


def test_nothing_is_overwritten_unasked(tmp_path):
    path = tmp_path / "game.jsonl"
    first = ml.Session(ml.Game(9, 9, 10, 1), record=path)
    first.step()
    kept = path.read_bytes()
    for options in ({}, {"overwrite": True, "csp": "wrong"}):
        with pytest.raises(ml.MinelabError):
            ml.Session(ml.Game(9, 9, 10, 2), record=path, **options)
    assert path.read_bytes() == kept
    ml.Session(ml.Game(9, 9, 10, 2), record=path, overwrite=True)
    with pytest.raises(ml.AlreadyExists):
        first.step()
    assert len(ml.load_recording(path)) == 0


def test_damage_names_its_line_and_a_later_version_is_refused(tmp_path):
    path = tmp_path / "game.jsonl"
    record(ml.Game(9, 9, 10, 2), path, 3)
    lines = path.read_text().splitlines()
    outside = json.loads(lines[2])
    outside["after"]["cells"] = [[50, 0, "1"]]
    for bad in (lines[2][:40], "[]", lines[1], json.dumps(outside)):
        path.write_text("\n".join([*lines[:2], bad, lines[3]]))
        with pytest.raises(ml.FormatError, match="line 3"):
            ml.load_recording(path)
    path.write_text(lines[0].replace('"version":3', '"version":99'))
    with pytest.raises(ml.FormatError, match="upgrade"):
        ml.load_recording(path)
    path.write_text("01..")
    with pytest.raises(ml.FormatError, match="line 1"):
        ml.load_recording(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_recording_saved_again_by_an_editor(encoding, tmp_path):
    path = tmp_path / "game.jsonl"
    made = record(ml.Game(9, 9, 10, 1), path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert ml.load_recording(path).final == made[-1].after


def test_a_journal_and_a_recording_rebuild_a_step_from_close_by(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "_LEAST_BYTES_BETWEEN", 5000)
    monkeypatch.setattr(history, "_LEAST_STEPS_A_BATCH", 1)
    session = ml.Session(ml.Game.endless(seed=4, lives=None), record=tmp_path / "game.jsonl")
    made = [session.step() for _ in range(5)]
    journal = history.SessionHistory(session.storage.snapshot)
    for _ in range(60):
        made.append(session.step())
        journal.append(made[-1], session.storage.snapshot)
    parsed = []
    counting = SimpleNamespace(loads=lambda line: parsed.append(line) or json.loads(line))
    for module in (history, recording):  # not `json` itself, which a browser's thread uses too
        monkeypatch.setattr(module, "json", counting)
    loaded = ml.load_recording(tmp_path / "game.jsonl")
    assert len(parsed[2:]) == len(made), "after the header, loading parses each line once"
    for kept, steps in ((journal, made[5:]), (loaded, made)):
        for index, (live, in_order) in enumerate(zip(steps, kept, strict=True)):
            parsed.clear()
            for step in (in_order, kept[index]):
                assert (step.number, step.board, step.after) == (live.number, live.board, live.after)
            assert sum(map(len, parsed[:-1])) < 6000
