"""A change to a reader of files makes no tournament play again, and no kernel compile again."""

import shutil

from minelab.core import sources
from minelab.game_sets import version as engine


def test_readers_are_no_part_of_the_engine(tmp_path, monkeypatch):
    for part in ("core", "formats"):
        shutil.copytree(sources.PACKAGE / part, tmp_path / part, ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(sources, "PACKAGE", tmp_path)
    monkeypatch.setattr(engine, "ENGINE", [part for part in engine.ENGINE if (tmp_path / part).exists()])

    def version_after_editing(*files):
        for file in files:
            (tmp_path / file).write_text("RULE = 2")
        return engine.engine_version.__wrapped__()

    before = version_after_editing()
    assert version_after_editing("core/text/prose.py", "formats/registry.py") == before
    assert len({before, *map(version_after_editing, ["core/text/writer.py", "core/board.py"])}) == 3
    assert not {"core", "formats"} & set(sources.KERNEL_PACKAGES)
