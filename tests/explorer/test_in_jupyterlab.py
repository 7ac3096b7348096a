"""The explorer under a real mouse and keyboard."""

import json

import pytest
from jupyter_lab import notebook
from playwright.sync_api import expect
from quiz_widget import take_quizzes

import minelab as ml
from minelab.cells import CODES
from minelab.views import palette

STEPS = ml.data.recording("endless-31")
FILL_AT = """(canvas, [x, y]) => {
    const pixel = canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3);
    return "#" + [...pixel].map((n) => n.toString(16).padStart(2, "0")).join("");
}"""
SWEEP = """(slider, positions) => positions.forEach((position) => {
    slider.value = position;
    slider.dispatchEvent(new Event("input"));
})"""
PASTE = """(text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


class Widget:
    def __init__(self, lab, code=None, nth=0):
        self.lab, self.page = lab, lab.page
        if code:
            lab.run(0, f"import minelab as ml; {code}; explorer")
        self.root = lab.page.locator(".minelab-explorer").nth(nth)
        self.canvas = self.root.locator("canvas[data-camera]")
        self.caption, self.note, self.tip, self.why, self.legend = (
            self.root.locator(f".minelab-{name}") for name in ("caption", "note", "tip", "why", "legend")
        )
        self.canvas.wait_for()

    def control(self, label):
        return self.root.get_by_label(label, exact=True)

    def camera(self):
        self.page.evaluate("new Promise(requestAnimationFrame)")
        return json.loads(self.canvas.get_attribute("data-camera"))

    def point(self, cell, inset=0.5):
        (x, y, size), box = self.camera(), self.canvas.bounding_box()
        across, down = (cell[0] + inset - x) * size, (cell[1] + inset - y) * size
        return {"x": box["width"] / 2 + across, "y": box["height"] / 2 + down}

    def wait_for_fill(self, cell, colour, inset=0.15):
        self.lab.until(lambda: self.canvas.evaluate(FILL_AT, [*self.point(cell, inset).values()]) == colour)


@pytest.fixture
def lab(tmp_path):
    with notebook(tmp_path) as lab:
        yield lab


def scrub_hover_and_click(lab):
    widget = Widget(lab, "explorer = ml.explore(ml.data.recording('endless-31'), layers=[])")
    mouse, slider = lab.page.mouse, widget.control("Step")
    box = slider.bounding_box()
    mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    mouse.down()
    mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=5)
    mouse.up()
    expect(widget.caption).to_contain_text(f"After step {len(STEPS) - 1}")

    lab.received.clear()
    slider.evaluate(SWEEP, list(range(90, 39, -1)))
    expect(widget.caption).to_contain_text("Step 40")
    assert len(lab.received) < 10, "the stale ones of 51 requests are dropped"
    step = STEPS[40]
    safe = min(step.result.safe)
    lab.run(1, f"explorer.region = ml.Region(*{safe}, 1, 1).grown(7)")
    lab.until(lambda: widget.camera()[:2] == [safe[0] + 0.5, safe[1] + 0.5])
    widget.wait_for_fill(safe, palette.COVERED)
    widget.control("Next step").click()
    widget.wait_for_fill(safe, palette.OPEN)
    widget.control("Previous step").click()
    widget.wait_for_fill(safe, palette.COVERED)

    odds = ml.probabilities(step.board)
    near = ml.Region(*safe, 1, 1).grown(5).cells()
    doubtful = next(cell for cell in near if 0.01 < odds[cell] < 0.99 and odds[cell] != odds.interior)
    widget.canvas.hover(position=widget.point(doubtful))
    expect(widget.tip).to_contain_text(f"{doubtful}: {odds[doubtful]:.1%} chance of a mine")
    widget.canvas.click(position=widget.point(safe))
    expect(widget.why).to_have_text(str(ml.explain(step.board, safe)))
    expect(widget.legend).to_contain_text("clue used")

    size = widget.camera()[2]
    mouse.wheel(0, 200)
    lab.until(lambda: widget.camera()[2] < size)
    before = widget.camera()
    widget.canvas.drag_to(
        widget.canvas, source_position={"x": 200, "y": 200}, target_position={"x": 100, "y": 200}
    )
    assert widget.camera() == pytest.approx([before[0] + 100 / before[2], *before[1:]], abs=0.1)
    widget.control("Statuses").check()
    expect(widget.legend).to_contain_text("FRONTIER")
    assert (
        lab.value("explorer.position, explorer.layers, explorer.explanation.cell")
        == f"40 ('statuses',) {safe}"
    )

    widget.control("Speed").select_option("500")
    widget.control("Play").click()
    expect(widget.caption).to_contain_text("After step")
    lab.run(1, "explorer.position = 7; explorer.layers = ['plan']")
    expect(slider).to_have_value("7")
    expect(widget.control("Plan")).to_be_checked()


def edit(lab):
    widget = Widget(lab, "explorer = ml.explore(ml.Board.from_text('...\\n...', mines=2))")
    keyboard = lab.page.keyboard
    widget.control("Edit").click()
    keyboard.type("121")
    expect(widget.note).to_contain_text("1 safe, 2 to flag")
    widget.wait_for_fill((1, 1), palette.SKY)

    # In JupyterLab the digits make a heading, and the letters add, delete and convert cells.
    widget.canvas.click(position=widget.point((0, 0)))
    keyboard.type("abddm0")
    expect(widget.note).to_contain_text("these clues conflict: the 0 at (0, 0), the 2 at (1, 0)")
    expect(widget.legend).to_contain_text("clue in conflict")
    keyboard.press("ControlOrMeta+z")
    expect(widget.note).to_contain_text("1 safe, 2 to flag")
    assert lab.cells.count() == lab.page.locator(".jp-Notebook .jp-Cell").count() == 2

    lab.page.evaluate(PASTE, "# mines: <img/src=x>\n1.")
    expect(widget.note).to_contain_text("<img/src=x>")
    assert widget.root.locator("img").count() == 0
    assert lab.value("explorer.board == ml.Board.from_text('121\\n...', mines=2)") == "True"
    widget.canvas.focus()
    lab.page.evaluate(PASTE, "# mines: 1\n1.\n..")
    expect(widget.note).to_contain_text("0 safe, 0 to flag")
    widget.control("Revert").click()
    expect(widget.caption).to_have_text("Position")


def follow_a_session(lab):
    begin = "session = ml.Session(ml.Game.endless(seed=1), strategy='safest'); explorer = ml.explore(session)"
    widget = Widget(lab, begin)
    wait = "while not os.path.exists('seen'): time.sleep(0.02)"
    lab.start(1, f"import os, time\nsession.step()\n{wait}\nsession.run(steps=20);")
    expect(widget.caption).to_contain_text("After step 0")  # while the cell still runs
    (lab.folder / "seen").touch()
    expect(widget.caption).to_contain_text("After step 20")
    widget.control("Step").fill("5")
    expect(widget.caption).to_contain_text("Step 5")


def type_every_symbol_with_no_total(lab):
    widget = Widget(lab, "explorer = ml.explore(ml.load('......\\n......', mines='unknown'))")
    widget.control("Edit").click()
    expect(widget.control("Mines")).to_have_attribute("placeholder", "unknown")
    lab.page.keyboard.type("1*f +9x0")
    widget.wait_for_fill((0, 1), palette.SKY)
    expect(widget.note).to_contain_text("Chances need a mine total")
    for x, symbol in enumerate("1*F.+0"):
        widget.wait_for_fill((x, 0), palette.CELLS[CODES[symbol]].fill)
    assert lab.value("explorer.board == ml.load('1*F.+0\\n......', mines='unknown')") == "True"
    widget.control("Mines").fill("2")
    widget.control("Mines").press("Enter")
    expect(widget.note).to_contain_text("Away from clues")


def several_and_a_reload(lab):
    game = "ml.explore(ml.data.recording('endless-31'), height=120)"
    Widget(lab, f"explorer = {game}; other = ml.explore(height=120); display(explorer, other)")
    for position in (3, 9):
        first, other, second = (Widget(lab, nth=n) for n in range(3))
        first.control("Step").fill(str(position))
        for view in (first, second):
            expect(view.caption).to_contain_text(f"Step {position} ")
        expect(other.caption).to_have_text("Position")
        other.wait_for_fill((4, 4), palette.COVERED)
        if position == 3:
            lab.save_and_reload()


def test_a_person_explores(lab):
    """One test, so that parallel runs start one server."""
    scrub_hover_and_click(lab)
    edit(lab)
    follow_a_session(lab)
    type_every_symbol_with_no_total(lab)
    several_and_a_reload(lab)
    take_quizzes(lab)
    assert not [error for error in lab.errors if "blob:" in error or "minelab/explorer" in error]
