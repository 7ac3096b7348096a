"""Times the explorer in JupyterLab: PYTHONPATH=tests python tests/explorer/measure.py RECORDING"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from jupyter_lab import notebook

# Acts once for each animation frame. Returns the gaps between those, and how many new steps were shown.
ANIMATE = """async (root, action) => {
    const selectors = ["[type=range]", "[data-camera]", ".minelab-caption"];
    const [slider, canvas, caption] = selectors.map((selector) => root.querySelector(selector));
    const isShown = () => caption.textContent.startsWith(`Step ${slider.valueAsNumber.toLocaleString("en")} `);
    const slide = (position) => { slider.value = position; slider.dispatchEvent(new Event("input")); };
    const act = {
        step: () => isShown() && slide(slider.valueAsNumber + 1),
        scrub: (share) => slide(Math.round((slider.max - 1) * share)),
        zoom: (share) => canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: share < 0.5 ? -3 : 3, ctrlKey: true })),
    }[action];
    const [gaps, captions] = [[], new Set()];
    const start = await new Promise(requestAnimationFrame);
    for (let then = start; then - start < 2000; ) {
        act((then - start) / 2000);
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - then);
        captions.add(caption.textContent);
        then = now;
    }
    return [gaps, captions.size - 1];
}"""


def open_explorer(lab, recording):
    lab.run(0, f"import minelab as ml; explorer = ml.explore({str(recording)!r}, position=-2); explorer")
    root = lab.page.locator(".minelab-explorer")
    root.locator("[data-camera]").wait_for()
    print("largest messages on opening, the board and the scripts:", sorted(lab.received)[-2:], "bytes")
    lab.run(1, "explorer.layers = ['probabilities']; explorer.draw(); explorer.layers = ['plan', 'regions']")
    return root


def measure(lab, root):
    def report(name, action, position):
        lab.run(1, f"explorer.position = {position}")
        lab.page.wait_for_timeout(300)
        lab.received.clear()
        gaps, steps = root.evaluate(ANIMATE, action)
        median, slow = np.percentile(gaps, [50, 95])
        print(
            f"{name}: {len(gaps) / 2:.0f} frames/s (median {median:.0f} ms, 95% {slow:.0f} ms), "
            f"{steps / 2:.0f} steps/s, median message {np.median(lab.received):,.0f} bytes"
        )

    report("one step after another", "step", -200)
    report("scrubbing the whole game", "scrub", 0)
    report("zooming in detail", "zoom", -2)
    root.get_by_label("Probabilities").check()
    report("steps, with probabilities", "step", -200)
    report("scrubbing, with probabilities", "scrub", 0)
    lab.run(1, "explorer.position = -2; explorer.region = None")
    report("zooming the whole map", "zoom", -2)
    report("scrubbing the whole map", "scrub", 0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, notebook(Path(folder)) as lab:
        measure(lab, open_explorer(lab, Path(sys.argv[1]).resolve()))
