"""Real replays, and ms_toollib as a second reader of those and of ours."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from replay_files import WRITERS, damaged, random_game

import minelab as ml

REPLAYS = Path(__file__).resolve().parents[3] / "shared" / "replays"
needs_replays = pytest.mark.skipif(
    not REPLAYS.is_dir(),
    reason="../shared/replays is absent: it holds other people's games, which are not shipped",
)

# In a child, since ms_toollib aborts its process on a file that it dislikes.
ORACLE = """
import json, sys
import ms_toollib

for path in sys.argv[1:]:
    video = getattr(ms_toollib, path[-3:].capitalize() + "Video")(path)
    video.parse()
    video.analyse()
    moves = [e for e in video.events if e.event.is_mouse() and e.useful_level >= 2]
    mice = [move.event.unwrap_mouse() for move in moves]
    cells = [[mouse.x // video.pix_size, mouse.y // video.pix_size] for mouse in mice]
    boards = [move.prior_game_board.game_board for move in moves]
    print(json.dumps([video.bbbv, video.is_completed, cells, boards]))
"""


def assert_ms_toollib_agrees(paths, folder):
    command = [sys.executable, "-c", ORACLE, *map(str, paths)]
    lines = subprocess.run(
        command, cwd=folder, capture_output=True, check=True, timeout=120
    ).stdout.splitlines()
    for path, line in zip(paths, lines, strict=True):
        bbbv, won, cells, boards = json.loads(line)
        replay = ml.load_replay(path)
        moves = {number: list(move.cell) for number, move in enumerate(replay.moves) if move.targets}
        assert (replay.bbbv, replay.won, list(moves.values())) == (bbbv, won, cells), path
        for number, board in zip(moves, boards, strict=True):
            # It mixes flags with the mines that it has deduced.
            assert (np.minimum(board, 9) == np.minimum(replay.board(number).codes, 9)).all(), (path, number)


def test_ms_toollib_reads_the_same_games_from_written_files(tmp_path):
    paths = []
    for seed in range(6):
        game = random_game(seed, lose=seed % 2)
        files = {
            name: WRITERS[name](game) for name in ("avf", "evf 1", "evf 2", "evf 3", "mvf 0.97", "rmv 2")
        }
        files["evf ours"] = ml.export(ml.load_replay(files["avf"]), "evf")
        for name, data in files.items():
            paths.append(tmp_path / f"{seed} {name}.{name[:3]}")
            paths[-1].write_bytes(data)
    assert_ms_toollib_agrees(paths, tmp_path)


@needs_replays
def test_ms_toollib_reads_the_same_games_from_real_files(tmp_path):
    paths = [replay.path for replay in ml.load_replays(REPLAYS) if "latin1" not in replay.path.name]
    assert len(paths) >= 7
    assert_ms_toollib_agrees(paths, tmp_path)


@needs_replays
def test_every_file_matches_the_index():
    found = [
        {
            "file": replay.path.name,
            "layout_sha256": hashlib.sha256((replay.layout + np.uint8(48)).tobytes()).hexdigest(),
        }
        | {name: getattr(replay, name) for name in ("width", "height", "mines", "bbbv", "won")}
        for replay in ml.load_replays(REPLAYS)
    ]
    assert found == [json.loads(line) for line in (REPLAYS / "index.jsonl").read_text().splitlines()]


@needs_replays
def test_cut_or_damaged_files_give_the_same_win_or_an_error():
    random, refused = np.random.default_rng(0), 0
    for whole in ml.load_replays(REPLAYS):
        data = whole.path.read_bytes()
        cuts = [data[:length] for length in random.integers(len(data), size=10)]
        for changed in cuts + [damaged(data, random) for _ in range(10)]:
            try:
                replay = ml.load_replay(changed)
            except ml.FormatError:
                refused += 1
            else:
                assert replay.won and (replay.layout == whole.layout).all()
    assert refused >= 60
