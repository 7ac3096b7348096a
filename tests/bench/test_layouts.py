import numpy as np
import pytest

import minelab as ml
from minelab.formats.layouts.csv_file import read_layouts

ROWS = ["layout,rival_won", "008,1", "480,0", "0a0,1"]  # 3x3


def test_layouts_are_played_from_the_corner_and_compared_with_outsiders(tmp_path):
    path = tmp_path / "games.csv"
    path.write_text("\n".join(ROWS))
    ml.benchmark("safest", path, size="3x3", out=tmp_path / "run")
    path.write_text("\n".join(ROWS).replace("480,0", "480,1"))
    with pytest.raises(ml.AlreadyExists, match="other layouts"):
        ml.benchmark("safest", path, size="3x3", out=tmp_path / "run")
    path.unlink()
    run = ml.load_run(tmp_path / "run")
    assert np.argwhere(run.game(0).layout()).tolist() == [[2, 2]]
    assert np.argwhere(run.game(1).layout()).tolist() == [[0, 1], [1, 1]]
    assert run.games.loc[0, ["won", "guesses"]].tolist() == [True, 1]
    assert run.wins.rival.tolist() == [True, False, True]
    assert run.pairs.loc[0, "difference"] == pytest.approx(run.games.won.mean() - 2 / 3)
    for game in range(3):
        assert bool(run.replay("safest", game).final.find("*")) != run.games.won[game]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Layout;Rival won\r\n008;TRUE\r\n480;FALSE\r\n;\r\n0A0;TRUE\r\n", "utf-8-sig"),
        ("My games\n\nlayout\trival_won\t\n008\t1\t\n480\t0\t\n0a0\t1\t\n", "utf-16"),
        ('"id","rival_won","layout"\r1,1.0,"008"\r2,0.0,"480"\r3,1.0,"0a0"', "ascii"),
    ],
)
def test_as_spreadsheets_save_it(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    found = read_layouts(tmp_path / "a.csv", (3, 3))
    assert [layout.hex() for layout in found.layouts] == ["0080", "4800", "0a00"]
    assert found.outside["rival"].tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("8,1", "3 hex digits, not 1"),
        ("4.8E+2,1", "keep that column as text"),
        ("800,1", r"\(0, 0\) is mined"),
        ("001,1", "beyond the last cell"),
        ("008,maybe", "rival_won must be 1 or 0"),
        ("008", "rival_won must be 1 or 0"),
        ("008,1,1", "more values"),
    ],
)
def test_a_bad_row_names_its_line(tmp_path, row, cause):
    (tmp_path / "a.csv").write_text("\n".join([*ROWS, "", row]))
    with pytest.raises(ml.FormatError, match=f"line 6: .*{cause}"):
        ml.benchmark("safest", tmp_path / "a.csv", size=(3, 3))


def test_usual_sizes_need_no_saying(tmp_path):
    (tmp_path / "a.csv").write_text("layout\n" + "1" * 120)
    assert read_layouts(tmp_path / "a.csv", None).size == (30, 16)
    (tmp_path / "a.csv").write_text("\n".join(ROWS))
    with pytest.raises(ml.FormatError, match="pass size="):
        read_layouts(tmp_path / "a.csv", None)
