// This script answers what only the page's layout can tell: where the board lies, what covers it, and what is clipped.
// It never reads a cell. A `grid` is { left, top, width, height, columns, rows }, where width and height are one cell's,
// in the pixels of a screenshot.
([command, ...given]) => {
  const key = Symbol.for("minelab");
  window[key] ??= install();
  return window[key][command](...given);

  function install() {
    const SLACK = 2; // pixels
    const FOREIGN = "a[href], iframe, dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
    let board = null; // the smallest element that holds all the cells
    let known = null; // the elements that lay at the cells when the game began
    let cellTag = null; // the tag of the cells, if they are elements of the board
    let aim = null; // the click that is on its way: { grid, view, point }
    let hasStopped = false; // whether an event of that click was kept from the page
    let press = null; // where a person last pressed the left button
    let fadeAnimations = [];

    const pointOf = (grid, x, y) =>
      [grid.left + (x + 0.5) * grid.width, grid.top + (y + 0.5) * grid.height].map((n) => n / devicePixelRatio);
    const middles = (grid) =>
      Array.from({ length: grid.columns * grid.rows }, (_, i) => pointOf(grid, i % grid.columns, Math.floor(i / grid.columns)));
    const boxOf = (element) => element.getBoundingClientRect();
    const holds = (box, [x, y]) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    const holdsAll = (element, grid) =>
      [pointOf(grid, 0, 0), pointOf(grid, grid.columns - 1, grid.rows - 1)].every((corner) => holds(boxOf(element), corner));
    const isCellSized = (element, grid) => {
      const box = boxOf(element);
      return Math.max(box.width / grid.width, box.height / grid.height) * devicePixelRatio < 1.2;
    };

    // Returns the elements at a point, the topmost first, including those inside shadow trees.
    function stackAt(point, root = document) {
      const own = root.elementsFromPoint(...point).filter((element) => element.getRootNode() === root);
      return own.flatMap((element) => [...(element.shadowRoot ? stackAt(point, element.shadowRoot) : []), element]);
    }

    function findBoard(grid) {
      const area = (element) => boxOf(element).width * boxOf(element).height;
      const holders = stackAt(pointOf(grid, 0, 0)).filter((element) => holdsAll(element, grid));
      return holders.sort((one, other) => area(one) - area(other))[0] ?? document.documentElement;
    }

    function viewOf(grid) {
      if (!board?.isConnected || !boxOf(board).width) board = findBoard(grid);
      const { left, top, width } = boxOf(board);
      return [devicePixelRatio, ...[left, top, width].map((n) => Math.round(n * devicePixelRatio))];
    }

    const isNear = (these, those) => these.every((n, i) => Math.abs(n - those[i]) <= SLACK);
    const hasKeptStill = ({ grid, view }) => view[0] === devicePixelRatio && isNear(viewOf(grid), view);

    // A zoom can come between the aim and the click, so the click is checked again as it arrives.
    function filterEvent(event) {
      const point = [event.clientX, event.clientY];
      if (!event.isTrusted) return;
      if (!aim) {
        if (event.type === "pointerdown" && event.button === 0) press = point.map((n) => n * devicePixelRatio);
        return;
      }
      if (hasKeptStill(aim) && isNear(point, aim.point.map((n) => n / devicePixelRatio))) return;
      hasStopped = true;
      event.stopImmediatePropagation();
      event.preventDefault();
    }
    for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "contextmenu"])
      addEventListener(type, filterEvent, true);

    // Hit tests pass through an element with `pointer-events: none`, which hides the board all the same.
    function withAllSolid(job) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync("* { pointer-events: auto !important }");
      document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
      try {
        return job();
      } finally {
        document.adoptedStyleSheets = document.adoptedStyleSheets.filter((other) => other !== sheet);
      }
    }

    // Returns what lies in the line of cells just beyond the grid, on any side, as a value of `Beyond` in window.py.
    function beyond(grid) {
      const { columns, rows } = grid;
      const along = (count, place) => Array.from({ length: count }, (_, i) => pointOf(grid, ...place(i)));
      const linesAt = (out) => [
        along(rows, (y) => [-out, y]), along(rows, (y) => [columns - 1 + out, y]),
        along(columns, (x) => [x, -out]), along(columns, (x) => [x, rows - 1 + out]),
      ];
      const holder = findBoard(grid), lines = linesAt(1.25);
      const cellUnder = (point) => stackAt(point).findLast((element) => isCellSized(element, grid));
      const cells = middles(grid).map(cellUnder).filter(Boolean);
      if (cells.length < (columns * rows) / 2) {
        const isPicture = holder.matches("canvas, svg, img, iframe");
        const isHidden = (point) => holds(boxOf(holder), point) && !holder.contains(stackAt(point)[0]);
        return isPicture && lines.some((line) => line.every(isHidden)) ? "hidden picture" : "nothing";
      }
      const looks = new Set(cells.map((cell) => cell.getAttribute("class"))), size = (e) => [boxOf(e).width, boxOf(e).height];
      const others = [...cells[0].getRootNode().querySelectorAll(cells[0].localName)].filter(
        (element) => isNear(size(element), size(cells[0])) && element.checkVisibility({ visibilityProperty: true }),
      );
      const cellAt = (point) => others.find((element) => holds(boxOf(element), point));
      const full = lines.filter((line) => line.every(cellAt));
      if (full.some((line) => line.some((point) => !cellAt(point).contains(stackAt(point)[0])))) return "hidden cells";
      // The labels of rows and columns may have the size of cells, but not their class.
      const isAlike = (point) => cellAt(point).className && looks.has(cellAt(point).getAttribute("class"));
      const isTooSmall = full.some((line) => line.every(isAlike));
      const isTooLarge = linesAt(0).some((line) => !line.some(cellUnder));
      if (isTooSmall || isTooLarge) return "other edges";
      return full.length ? "nothing" : "no more cells";
    }

    // Returns the outermost part of an overlay, which names it better than the paragraph or button inside it.
    function whole(part, beneath) {
      while (part.parentElement && !part.parentElement.contains(beneath)) part = part.parentElement;
      return part.parentElement && !part.contains(beneath) && part.getRootNode() === beneath.getRootNode() ? part : null;
    }

    // Returns the element that would take a click at this point in place of the board, or null. Some pages take
    // their own clicks with such a layer. So `mustBeForeign` asks for one that is new, or is a link, frame or dialog.
    function overlayAt(grid, point, mustBeForeign) {
      const stack = stackAt(point), [top] = stack;
      const drawn = stack.findLast((e) => isCellSized(e, grid)) ?? stack.findLast((e) => e.matches("canvas, svg, iframe") && holdsAll(e, grid));
      if (!drawn && top?.closest("dialog:modal")) return top.closest("dialog"); // It takes the board out of hit tests.
      const surface = drawn ?? board;
      if (!top || !surface || surface.contains(top) || isCellSized(top, grid)) return null;
      if (top.localName === "canvas" && surface.localName === "canvas") return null; // two layers of one picture
      const isNew = known && !known.has(top) && !(board?.contains(top) && board !== document.documentElement && board !== document.body);
      const isForeign = isNew || top.closest(FOREIGN)?.contains(surface) === false;
      return isForeign || !mustBeForeign ? (whole(top, surface) ?? top) : null;
    }

    // Returns the elements that have come over the cells since the game began, whether or not they take clicks.
    function covers(grid) {
      const above = (point) => {
        const stack = stackAt(point), first = stack.findIndex((e) => known?.has(e) || e === board || isCellSized(e, grid));
        return stack.slice(0, Math.max(first, 0));
      };
      return new Set(withAllSolid(() => middles(grid).flatMap(above)));
    }

    // Returns the columns and rows of the cells' elements, in sight or not, or null if they form no full grid.
    function countCells() {
      const all = [...board.querySelectorAll(cellTag)].map(boxOf).filter((box) => box.width);
      const usual = all.map((box) => box.width).sort((one, other) => one - other)[all.length >> 1];
      const boxes = all.filter((box) => Math.abs(box.width / usual - 1) < 0.25);
      const distinct = (place) => new Set(boxes.map(place)).size;
      const size = [distinct((box) => Math.round(box.left)), distinct((box) => Math.round(box.top))];
      const isFull = distinct((box) => `${Math.round(box.left)} ${Math.round(box.top)}`) === size[0] * size[1];
      return isFull && Math.min(...size) > 3 ? size : null;
    }

    return {
      size: () => (cellTag && board.isConnected ? countCells() : null),
      begin(grid) {
        board = findBoard(grid);
        cellTag = stackAt(pointOf(grid, 0, 0)).findLast((element) => isCellSized(element, grid))?.localName;
        if (cellTag && String(countCells()) !== String([grid.columns, grid.rows])) cellTag = null;
        known = new WeakSet(withAllSolid(() => middles(grid).flatMap((point) => stackAt(point))));
      },
      measure(grid) {
        const pressed = press;
        aim = press = null;
        hasStopped = false;
        return [viewOf(grid), pressed];
      },
      // Announces a click, and returns false if it must not be made.
      aim(grid, view, point) {
        aim = { grid, view, point };
        const isFree = !overlayAt(grid, point.map((n) => n / devicePixelRatio), true);
        return !hasStopped && hasKeptStill(aim) && isFree;
      },
      overlay: (grid, cell, mustBeForeign) => overlayAt(grid, pointOf(grid, ...cell), mustBeForeign),
      cover(grid) {
        const [top] = covers(grid);
        return top ? (whole(top, board) ?? top) : null;
      },
      // Returns the frame that holds the board, or null.
      frame(grid) {
        const holder = findBoard(grid);
        return holder.localName === "iframe" ? holder : null;
      },
      beyond: (grid) => withAllSolid(() => beyond(grid)),
      scrollToBoard(grid, side) {
        findBoard(grid).scrollIntoView({ block: side, inline: side, behavior: "instant" });
      },
      // Makes whatever has come over the cells transparent, and returns whether there was anything. An animation
      // does that without changing the document.
      hideCovers(grid) {
        const found = covers(grid);
        for (const cover of found)
          for (const pseudoElement of [null, "::backdrop"])
            fadeAnimations.push(cover.animate({ opacity: [0, 0] }, { pseudoElement, duration: 60_000 }));
        return found.size > 0;
      },
      showCovers() {
        for (const fade of fadeAnimations.splice(0)) fade.cancel();
      },
    };
  }
}
