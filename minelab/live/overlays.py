"""This module names an overlay, which is an element that lies over a game, such as a consent dialog or an advert."""

from playwright.sync_api import JSHandle, Locator, Page

from minelab.cells import Cell
from minelab.display import printable
from minelab.errors import HostError
from minelab.remedies import InPython

_LONGEST_PART = 60  # characters
CLOSE_IT = ("close it in the window", InPython("close it with browser.call"))

_DESCRIBE = """(element) => [
  element.localName,
  ["id", "class", "title", "src", "href"].map((name) => [name, element.getAttribute(name)]).find(([, value]) => value),
  element.innerText ?? "",
]"""
_OVER = """(target) => {
  const { left, top, width, height } = target.getBoundingClientRect();
  let cover = target.getRootNode().elementFromPoint(left + width / 2, top + height / 2);
  if (!cover || target.contains(cover)) return null;
  while (cover.parentElement && !cover.parentElement.contains(target)) cover = cover.parentElement;
  return cover;
}"""
# An element that floats counts only where it hides another one, which is not its own parent or child.
_ON_PAGE = """() => {
  const dialogs = document.querySelectorAll("dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]");
  const dialog = [...dialogs].find((each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
  if (dialog) return dialog;
  const floats = (element) => ["fixed", "absolute"].includes(getComputedStyle(element).position);
  const counts = new Map();
  for (let n = 0; n < 400; n++) {
    const point = [(((n % 20) + 0.5) * innerWidth) / 20, ((Math.floor(n / 20) + 0.5) * innerHeight) / 20];
    const stack = document.elementsFromPoint(...point);
    const cover = stack.findLast((element) => floats(element) && element.contains(stack[0]));
    if (cover && stack.some((other) => !cover.contains(other) && !other.contains(cover)))
      counts.set(cover, (counts.get(cover) ?? 0) + 1);
  }
  const [largest] = [...counts].sort((one, other) => other[1] - one[1]);
  return largest?.[1] >= 4 ? largest[0] : null;
}"""


def name_of(handle: JSHandle) -> str | None:
    """Return an element's tag and first words, as in `<div id="consent"> ("We use cookies")`. Null gives None."""
    try:
        if not handle.as_element():
            return None
        tag, attribute, text = handle.evaluate(_DESCRIBE)
    finally:
        handle.dispose()
    name = f'<{_short(tag)} {attribute[0]}="{_short(attribute[1])}">' if attribute else f"<{_short(tag)}>"
    return f'{name} ("{_short(text)}")' if text.strip() else name


def overlay_over(target: Locator) -> str | None:
    """Return the name of the element that takes a click on the middle of the target, if that is another one."""
    return name_of(target.evaluate_handle(_OVER))


def overlay_on(page: Page) -> str | None:
    """Return the name of a dialog or a layer that lies over the page, if there is one."""
    return name_of(page.evaluate_handle(_ON_PAGE))


def blocked(name: str, cell: Cell | None = None) -> HostError:
    """Return the error for an overlay that takes the clicks."""
    place = "the game" if cell is None else f"cell {cell}"
    return HostError(f"an overlay, {name}, lies over {place} and takes the clicks", cell, remedies=CLOSE_IT)


def _short(text: str) -> str:
    text = " ".join(text.split())
    return printable(text if len(text) <= _LONGEST_PART else text[:_LONGEST_PART] + "...")
