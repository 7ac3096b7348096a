"""Three pages to play by their pixels, each checked against what the page itself knows.

`python tests/any_pages.py [GAMES [BOARD]]` plays so many games of each, and prints the time of a step.
"""

import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import minelab as ml

PACKAGE = "minesweeper-for-web@3.0.4"
PAGES = Path(__file__).absolute().parent / "live" / "pages"

_OURS = "cells.map((cell) => (!cell.open ? '.' : cell.mine ? '*' : cell.count)).join('')"
_THEIRS = """[...document.querySelector("minesweeper-game").shadowRoot.querySelectorAll(".sweeper-field")]
  .map((field) => field.querySelector("use").getAttribute("href"))
  .map((icon) => ({ "#blank": 0, "#bomb-explode": "*" })[icon] ?? icon.match(/\\d/)?.[0] ?? ".").join("")"""


class Simulated:
    """The least that an adapter is."""

    offline = True

    def start(self, page):
        self.game = ml.Game(9, 9, 10, seed=2)
        return self.game.blank_board()

    def look(self, page, regions):
        return self.game.look(regions)

    def click(self, page, clicks):
        for cell, button, times in clicks:
            for _ in range(times):
                (self.game.open if button == "left" else self.game.flag)(cell)


def fetch_package(folder):
    """Puts its script in the folder, as game.js. False if npm is absent or cannot fetch it."""
    options = ["--prefer-offline", "--silent", "--fetch-retries=0", "--fetch-timeout=30000"]
    npm = shutil.which("npm")
    if (
        not npm
        or subprocess.run([npm, "pack", PACKAGE, *options], cwd=folder, capture_output=True).returncode
    ):
        return False
    with tarfile.open(next(folder.glob("*.tgz"))) as archive:
        (folder / "game.js").write_bytes(archive.extractfile("package/dist/custom-element.js").read())
    return True


def address(name, seed, columns=9, rows=9, mines=10, folder=None):
    if name != "minesweeper-for-web":
        page, _, manner = name.partition(" ")
        return (
            f"{(PAGES / page).as_uri()}.html?seed={seed}&columns={columns}&rows={rows}&mines={mines}&{manner}"
        )
    # The game lays its mines with Math.random, so seeding that makes it repeatable.
    (folder / "index.html").write_text(
        f"<script>let s = {seed * 999_331}; Math.random = () => (s = (s * 48271) % 2147483647) / 2147483647</script>"
        f'<script src="game.js"></script><minesweeper-game columns="{columns}" rows="{rows}" bombs="{mines}">'
    )
    return (folder / "index.html").as_uri()


def plain_with(html, folder):
    """Writes the plain page, with more at its end, as the folder's index. Returns the address of a small game."""
    shutil.copy(PAGES / "rules.js", folder)
    (page := folder / "index.html").write_text((PAGES / "plain.html").read_text("utf-8") + html, "utf-8")
    return f"{page.as_uri()}?seed=2&columns=7&rows=6&mines=5"


def hidden(browser, mined):
    script = "(mined) => cells.filter((c) => !c.open && !!c.mine === mined).map((c) => [c.x, c.y])"
    return [tuple(cell) for cell in browser.call(lambda page: page.evaluate(script, mined))]


def check_ending(browser, outcome):
    """The game is over, was lost only on a guess, and the session's board is the page's."""
    board = outcome.board
    truth = browser.call(lambda page: page.evaluate(f"typeof cells == 'undefined' ? {_THEIRS} : {_OURS}"))
    assert "".join(board[cell] for cell in board.region.cells()).replace("F", ".") == truth
    assert outcome.state == ("won" if truth.count(".") == board.mines and "*" not in truth else "lost")
    assert board.find("*") == ([] if outcome.won else outcome.guesses[-1:])


def main(games=20, board="16x16/40", *names):
    columns, rows, mines = map(int, board.replace("/", "x").split("x"))
    ml.Session(ml.Game(30, 16, 99, seed=1)).run()  # loads the kernels
    with TemporaryDirectory() as folder, ml.Browser(headless=True) as browser:
        assert fetch_package(Path(folder)), f"npm could not fetch {PACKAGE}"
        for name in names or ("minesweeper-for-web", "night", "meadow still", "meadow"):
            wins, times = 0, []
            for seed in range(1, int(games) + 1):
                url = address(name, seed, columns, rows, mines, Path(folder))
                session = ml.Session(browser.new_game(url=url, mines=mines))
                while session.state == "playing":
                    began = perf_counter()
                    session.step()
                    times.append(1000 * (perf_counter() - began))
                check_ending(browser, outcome := session.run())
                wins += outcome.won
                print(outcome.state, end=" ", file=sys.stderr, flush=True)
            print(
                f"{name}: {wins} of {games} won, the rest lost on a guess; {len(times)} steps, "
                f"median {np.median(times):.0f} ms, mean {np.mean(times):.0f} ms",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
