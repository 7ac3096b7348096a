"""Folders of replays, and EVFS files."""

import os
from pathlib import Path

import pytest
from replay_files import avf, evf, evfs, random_game, rawvf

import minelab as ml
from minelab.cli import app

SAMPLE = Path(__file__).with_name("inputs") / "evfs-a.evfs"
GAMES = [evf(random_game(seed, lose=seed == 1), 4) for seed in range(3)]
MOVES = [ml.load_replay(game).moves for game in GAMES]


@pytest.fixture
def sitting(tmp_path):
    """Its second game is damaged."""
    (tmp_path / "day.evfs").write_bytes(evfs(GAMES[0], GAMES[2][:90], GAMES[1]))
    return tmp_path / "day.evfs"


def test_the_sample_has_a_row_for_each_game():
    replays = ml.load_replays(SAMPLE)
    for games in (SAMPLE, str(SAMPLE), SAMPLE.read_bytes(), replays, replays[:]):
        table = ml.review(games)
        assert table[["width", "height", "mines", "state", "chance"]].values.tolist() == 2 * [
            [4, 3, 2, "won", 1]
        ]
    assert table["file"].tolist() == ["evfs-a.evfs, game 1 (game0)", "evfs-a.evfs, game 2 (game1)"]


def test_a_review_of_a_folder_takes_in_a_sitting_and_names_its_damaged_game(sitting):
    (sitting.parent / "first.avf").write_bytes(avf(random_game(0)))
    with pytest.warns(UserWarning, match=r"not opened: day.evfs, game 2 \(g1\): .*cut short") as caught:
        assert ml.review(sitting.parent)["state"].tolist() == ["won", "lost", "won"]
    assert len(caught) == 1


def test_damage_anywhere_in_one_game_spoils_no_other():
    whole, start = evfs(*GAMES), len(evfs(GAMES[0]))
    for place in [*range(start, start + 16), start + 60, start + 200]:
        for change in (b"", b"\xff", b"\0\0", b"\1"):
            replays = ml.load_replays(whole[:place] + change + whole[place + 1 :])
            moves = [replay.moves for replay in replays]
            assert (moves[0], moves[-1]) == (MOVES[0], MOVES[2]), (place, change)
            assert len(moves) == 3 or len(replays.errors) == 1, (place, change)


def test_a_damaged_first_game_and_a_cut_last_one():
    replays = ml.load_replays(evfs(b"\xff" * 40, *GAMES)[:-50])
    assert [replay.moves for replay in replays] == MOVES[:2]
    assert list(map(str, replays.errors)) == ["game 1 (g0)", "game 4 (g3)"]


@pytest.mark.filterwarnings("ignore:not opened")
@pytest.mark.parametrize("open_one", [ml.load, ml.load_game, ml.load_replay, ml.explore])
def test_what_takes_one_game(open_one, sitting):
    with pytest.raises(ml.FormatError, match=r"3 games.*load_replays\(path\)\[0\]"):
        open_one(sitting)
    sitting.write_bytes(evfs(GAMES[1]))
    assert isinstance(open_one(sitting), ml.Board | ml.Game | ml.Replay | ml.Explorer)
    assert ml.load_replay(sitting).moves == MOVES[1] and len(ml.review(sitting)) == 1


def test_the_commands_take_a_sitting(sitting, capsys):
    app(["review", str(sitting), "--csv", str(sitting.parent / "games.csv")], standalone_mode=False)
    assert "not opened: day.evfs, game 2 (g1)" in capsys.readouterr().out
    assert (sitting.parent / "games.csv").read_text("utf-8").count("\n") == 3
    app(["compare", str(sitting), "--method", "sat"], standalone_mode=False)
    out, err = capsys.readouterr()
    assert err.startswith("minelab: warning: not opened: day.evfs, game 2")
    assert out.splitlines()[-1].split()[1] == str(len(MOVES[0] + MOVES[1]))


def test_a_folder_names_all_that_may_hold_a_game(tmp_path, monkeypatch):
    folder, game = tmp_path / "games", random_game(0)
    named = {
        "empty.evfs": (b"\0\0\x20", "no game"),
        "cut.txt": (rawvf(game)[:100], "RAWVF"),
        "cut.bak": (avf(game)[:200], "cut short"),
        "board.avf": (b"# mines: 1\n1.", "not a replay"),
        "won.MSOR": (b'{"header": {"width": 9}, "replay": []}', "Minesweeper Online"),
        "won.mvr": (bytes(range(200, 0, -1)), "Minesweeper X"),
        "old.zip": (b"PK\3\4", "unpack"),
        "bot.jsonl": (b'{"format": "minelab-recording", "version": 1}\n', "load_recording"),
    }
    others = {"posted.txt": rawvf(game), "notes.txt": b"hello", "board.txt": b"1.", "data.jsonl": b"{}"}
    (folder / "locked").mkdir(parents=True)
    for name, content in ({name: data for name, (data, _) in named.items()} | others).items():
        (folder / name).write_bytes(content)
    causes = {name: cause for name, (_, cause) in named.items()} | {"locked": "denied"}
    if os.name == "posix":
        (folder / "gone.avf").symlink_to(tmp_path / "gone")
        (folder / "more").symlink_to(tmp_path)
        os.mkfifo(folder / "pipe.evf")
        causes |= {"gone.avf": "cannot read", "more": "link", "pipe.evf": "regular"}

    def scandir(path, real=os.scandir):  # a mode would not keep an administrator out
        if Path(path).name == "locked":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        replays = ml.load_replays(folder)
    assert [replay.name for replay in replays] == ["posted.txt"]
    assert {path.name for path in replays.errors} == causes.keys()
    assert [name for name, cause in causes.items() if cause not in replays.errors[folder / name]] == []
