"""A screenshot of the explorer in a real JupyterLab. Its still picture would not show the controls."""

import io
import sys
import tempfile
from pathlib import Path

from PIL import Image

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # the tests know how to drive JupyterLab

from explorer_widget import Widget
from jupyter_lab import notebook

WINDOW = 1366, 900
SETTLING_MS = 5000  # the layers and the advice arrive after the board


def screenshot(code: str) -> Image.Image:
    """Run code whose last line is an explorer, and photograph that widget."""
    with tempfile.TemporaryDirectory() as folder, notebook(Path(folder), WINDOW) as lab:
        lab.run(0, code)
        widget = Widget(lab)
        lab.page.mouse.move(0, 0)
        lab.page.wait_for_timeout(SETTLING_MS)
        widget.root.get_by_role("button", name="Stop").wait_for(state="hidden")
        return Image.open(io.BytesIO(widget.root.screenshot()))
