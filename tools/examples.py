"""Run the examples of the manual's pages, and store what they show.

    .venv/bin/python tools/examples.py docs/guide/load-a-board.md

With no page, it runs the README and every page of the manual. A page's `python` blocks run in order, like the
cells of a notebook, in a temporary folder. Two things may follow a block, in this order:

- A block that opens with ```text title="Output". It receives what the example printed.
- An image in docs/pictures. It receives the picture of the example's last expression. An explorer is
  photographed in JupyterLab, which needs Chromium.

The tests run the same blocks, and store nothing.
"""

import ast
import io
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

import minelab as ml

ROOT = Path(__file__).parents[1]
FENCED = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RESULTS = re.compile(
    r'(?:\n+```text title="Output"\n(?P<output>.*?)^```$)?(?:\n+!\[[^]]*\]\((?P<picture>[^)]*pictures/[^)]*)\))?',
    re.MULTILINE | re.DOTALL,
)


def pages() -> list[Path]:
    """Every page whose examples must run."""
    return [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def run(page: Path, text: str) -> Iterator[tuple[re.Match[str], str, Any]]:
    """Run each Python block. Yield the results that follow it in the text, what it printed, and its value."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for block in FENCED.finditer(text):
        if block[1] != "python":
            continue
        # The blank lines make a traceback give the line that the code has in the page.
        program = ast.parse("\n" * text.count("\n", 0, block.start(2)) + block[2], str(page))
        last = program.body.pop() if isinstance(program.body[-1], ast.Expr) else ast.parse("None").body[0]
        with redirect_stdout(io.StringIO()) as printed:
            exec(compile(program, str(page), "exec"), names)
            value = eval(compile(ast.Expression(last.value), str(page), "eval"), names)
        yield RESULTS.match(text, block.end()), printed.getvalue(), value


def picture_of(value: Any) -> bytes:
    """The PNG of a Matplotlib figure, a Pillow image, or any value that draws itself in a notebook."""
    if isinstance(value, Figure):
        return ml.views.png(value)
    if isinstance(value, Image.Image):
        file = io.BytesIO()
        value.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(file, "png", optimize=True)
        return file.getvalue()
    return value._repr_png_() if hasattr(value, "_repr_png_") else ml.views.png(value.draw())


def refresh(page: Path) -> None:
    """Write the page's outputs and pictures again."""
    text = page.read_text("utf-8")
    outputs = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for results, printed, value in run(page, text):
            if results["output"] is not None:
                printed = printed.replace(os.getcwd() + os.sep, "")
                lines = "".join(line.rstrip() + "\n" for line in printed.rstrip().splitlines())
                outputs.append((*results.span("output"), lines))
            if results["picture"]:
                if isinstance(value, ml.Explorer):
                    from explorer_picture import screenshot

                    blocks = FENCED.findall(text, 0, results.start())
                    value = screenshot("".join(code for language, code in blocks if language == "python"))
                (page.parent / results["picture"]).write_bytes(picture_of(value))
    for start, end, lines in reversed(outputs):
        text = text[:start] + lines + text[end:]
    if outputs:
        page.write_text(text, "utf-8")


if __name__ == "__main__":
    ml.Browser = partial(ml.Browser, headless=True)
    for path in [Path(name).resolve() for name in sys.argv[1:]] or pages():
        print(path.relative_to(ROOT), flush=True)
        refresh(path)
