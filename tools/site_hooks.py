"""MkDocs hooks that make a site from pages which are written to be read in the repository.

Pages link to files outside docs/, such as the notebooks. The site gets a copy of those under project/.
The API page is a set of plain tables. On the site, each table is followed by the docstrings of its names.
"""

import posixpath
import re
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).parents[1]
PROJECT_FILES = ("*.md", "data/README.md", "notebooks/*.md", "notebooks/*.ipynb")
CODE_OR_LINK = re.compile(r"^```.*?^```$|\]\((?!\w+:)(?P<path>[^)#\s]+)", re.MULTILINE | re.DOTALL)
TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)
FIRST_COLUMN_NAME = re.compile(r"^\| `([\w.]+)` \|", re.MULTILINE)


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the project's files from outside docs/."""
    for pattern in PROJECT_FILES:
        for path in sorted(ROOT.glob(pattern)):
            name = site_path(path.relative_to(ROOT).as_posix())
            files.append(File.generated(config, name, abs_src_path=str(path)))
    return files


def on_page_markdown(markdown: str, page: Page, **_: Any) -> str:
    """Point the page's links at the site's own files, and add the docstrings to the API page."""
    if page.file.src_uri == "reference/api.md":
        markdown = TABLE.sub(with_docstrings, markdown)
    folder = Path(page.file.abs_src_path).parent.relative_to(ROOT).as_posix()

    def relinked(match: re.Match[str]) -> str:
        if match["path"] is None:
            return match[0]
        target = site_path(posixpath.normpath(posixpath.join(folder, match["path"])))
        return "](" + posixpath.relpath(target, posixpath.dirname(page.file.src_uri) or ".")

    return CODE_OR_LINK.sub(relinked, markdown)


def site_path(path: str) -> str:
    """Where a file of the repository lies on the site."""
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    return "project/" + path.replace("README.md", "index.md")


def with_docstrings(table: re.Match[str]) -> str:
    """A table of names, with each name linked to its docstring below the table."""
    linked = FIRST_COLUMN_NAME.sub(r"| [`\1`][minelab.\1] |", table[0])
    entries = [
        f"\n::: minelab.{name}\n    options:\n      heading: {name}\n      toc_label: {name}\n"
        for name in FIRST_COLUMN_NAME.findall(table[0])
    ]
    return linked + "".join(entries)
