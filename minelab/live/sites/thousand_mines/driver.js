// This script runs inside the page. It uses only elements, their boxes, canvas pixels and mouse events.
// A tile is one of the page's 512x512 canvases. A face is the picture of one cell. To pan is to drag the board.
() => {
  const PITCH = 25, TILE = 512, ANCHOR_CELLS = 24;
  const SHAKE_PIXELS = 8, PAN_SLACK = 60, FOLLOW_MS = 2000;
  const SLOWEST_FRAME_MS = 2500; // a minimised window draws once a second
  const SAFE_CELL = [-1, -1]; // a zero among zeros, where a press can do no harm
  const anchor = document.getElementById("anchor"), control = document.getElementById("control");
  const copy = new OffscreenCanvas(TILE, TILE).getContext("2d", { willReadFrequently: true });
  let scratch = new Uint32Array(); // the pixels of the region that was read last

  // These say what the page is known to allow. The adapter measures them before the game.
  const habits = { clicksOutside: false, paintsOutside: false, addsOutside: false, paintFrames: 2, paintMs: 250 };
  // `seen` stays true once anybody else has used the page. `unsettled` lasts until the board is next seen at rest.
  const person = { watched: false, seen: false, unsettled: false, holding: false, pressed: false, moved: false, cells: [] };
  const faces = new Map(); // the fingerprint of a cell's pixels -> its number
  const paintedTiles = new Set(); // the tiles on which something has been seen
  const droppedTiles = new Set(); // the tiles that the page has ever removed
  let resting = box(); // where the board is when it does not shake
  let measured = null;
  let sending = false, unpainted = false, lastStatus = [], lastFollowed = 0;

  // The view

  function box() {
    if (!anchor.isConnected) throw new Error("#anchor has left the page");
    const { left, top, width } = anchor.getBoundingClientRect();
    return { left, top, pitch: width / ANCHOR_CELLS };
  }

  // Measuring makes Chromium lay out the page again after every click. So a measurement is kept until the view can
  // have changed, which is at the next command, frame or drag.
  const view = () => (measured ??= { ...box(), area: playArea() });

  const same = (a, b) => a.left === b.left && a.top === b.top && a.pitch === b.pitch;

  const atRest = () => same(box(), resting);

  // A click at the middle of a large cell's resting place hits that cell however the board shakes. After a
  // person's input, a small shift may be part of a larger pan, so the board must really be at rest.
  function canAim() {
    const now = view(), shift = Math.max(Math.abs(now.left - resting.left), Math.abs(now.top - resting.top));
    const slack = person.unsettled || !isLarge(now) ? 0 : SHAKE_PIXELS;
    return !person.holding && Math.abs(now.pitch - resting.pitch) <= slack / 1000 && shift <= slack;
  }

  const isLarge = ({ pitch }) => 0.48 * pitch > SHAKE_PIXELS + 1;

  // Waits for the next frame, and returns false if none was drawn in time.
  const frame = (ms = 100) =>
    new Promise((go) => (requestAnimationFrame(() => setTimeout(go, 0, true)), setTimeout(go, ms, false)))
      .finally(() => (measured = null));

  async function wait(frames, ms) {
    const end = performance.now() + ms;
    for (let n = 0; n < frames || performance.now() < end; n++) await frame();
  }

  async function painted() {
    if (unpainted) await wait(habits.paintFrames, habits.paintMs);
    unpainted = false;
  }

  // Waits until the board is back in its place, or keeps still in a new one. Returns true if it has left the old one.
  // Only drawn frames count, because a shake also stands still between frames, and would be taken for a pan.
  async function comeToRest() {
    let last = box(), since = performance.now(), frames = 0;
    const deadline = since + 2 * SLOWEST_FRAME_MS;
    while (person.holding || !atRest()) {
      if (!person.holding && frames >= 3 && performance.now() > since + 80) return restHere();
      if (performance.now() > deadline && (person.holding || !frames)) return true; // It has no new place yet.
      if (await frame(SLOWEST_FRAME_MS)) frames++;
      else if (isLarge(box())) return restHere(); // Cells this large are hit despite any shake.
      else throw new Error("the window draws nothing, so a shake cannot be told from a pan: bring it back on the screen");
      if (!same(box(), last)) [last, since, frames] = [box(), performance.now(), 0];
    }
    return false;
  }

  function restHere() {
    resting = box();
    return true;
  }

  // A shake ends where it began, and a person's drag or zoom does not.
  async function noticePersonsMove() {
    person.unsettled = false;
    if (await comeToRest()) person.moved = person.seen = unpainted = true;
  }

  async function waitToAim() {
    if (!canAim() || person.unsettled) await noticePersonsMove();
  }

  function playArea() {
    const { left, top, right, bottom } = control.getBoundingClientRect();
    return [Math.max(0, left), Math.max(0, top), Math.min(innerWidth, right), Math.min(innerHeight, bottom)];
  }

  function screenTest() {
    const { left, top, pitch, area: [x0, y0, x1, y1] } = view();
    return ([x, y, width, height]) =>
      left + x * pitch >= x0 && top + y * pitch >= y0 &&
      left + (x + width) * pitch <= x1 && top + (y + height) * pitch <= y1;
  }

  // Returns how many columns and rows fit in the window, with some slack for a pan that is not exact.
  function room() {
    const { pitch, area: [x0, y0, x1, y1] } = view();
    const cells = [x1 - x0, y1 - y0].map((pixels) => Math.floor((pixels - PAN_SLACK) / pitch));
    if (Math.min(...cells) < 1) throw new Error("the window is too small for the board's zoom: zoom out, or enlarge the window");
    return cells;
  }

  // Boxes are 32-bit floats, whose error in a zoomed pitch adds up over the cells from the anchor.
  function pointOf([x, y], { left, top, pitch } = box()) {
    const far = Math.max(Math.abs(x), Math.abs(y)) * pitch;
    if (far > (pitch === PITCH ? 8e6 : 4000 * pitch)) {
      throw new Error(`cell (${x}, ${y}) is too far out to aim at${pitch === PITCH ? "" : " unless the zoom is undone"}`);
    }
    return [left + (x + 0.48) * pitch, top + (y + 0.48) * pitch];
  }

  // The mouse

  function send(target, type, [clientX, clientY], button = 0, buttons = 0, detail = 0) {
    const options = { bubbles: true, cancelable: true, view: window, clientX, clientY, button, buttons, detail };
    sending = unpainted = true;
    target.dispatchEvent(new MouseEvent(type, options));
    sending = false;
  }

  // Sends every event of a real click, since the page may act on any one of them.
  function click([x, y, button, times], view) {
    const point = pointOf([x, y], view), target = anchor.querySelector("canvas") ?? anchor;
    send(target, "mousemove", point);
    for (let n = 1; n <= times; n++) {
      send(target, "mousedown", point, button, button || 1, n);
      if (button) send(target, "contextmenu", point, button, button);
      send(target, "mouseup", point, button, 0, n);
      if (!button) send(target, "click", point, 0, 0, n);
    }
    if (!button && times === 2) send(target, "dblclick", point, 0, 0, 2);
  }

  // The first move only starts the drag, which also keeps a short one from counting as a click.
  function drag(dx, dy) {
    const [x, y] = pointOf(SAFE_CELL), lead = 10;
    send(control, "mousedown", [x, y], 0, 1);
    send(control, "mousemove", [x + lead, y], 0, 1);
    send(control, "mousemove", [x + lead + dx, y + dy], 0, 1);
    send(control, "mouseup", [x + lead + dx, y + dy]);
    measured = null;
  }

  // A drag may move the board by less than was asked, so each is measured.
  async function centreOn([x, y, width, height]) {
    await noticePersonsMove();
    for (let tries = 0; tries < 24; tries++) {
      const before = box(), [x0, y0, x1, y1] = playArea();
      const [atX, atY] = pointOf([x + (width - 1) / 2, y + (height - 1) / 2]);
      const dx = (x0 + x1) / 2 - atX, dy = (y0 + y1) / 2 - atY;
      if (Math.max(Math.abs(dx), Math.abs(dy)) <= 25) break;
      drag(dx, dy);
      if (same(box(), before)) await awaitLatePan(before);
      else if (same(before, resting)) resting = box();
    }
    await frame();
    await painted();
  }

  // Now and then the view moves to the play, so that a spectator has something to watch.
  async function follow([x, y]) {
    if (screenTest()([x, y, 1, 1])) lastFollowed = performance.now();
    if (performance.now() < lastFollowed + FOLLOW_MS || !atRest()) return;
    await centreOn([x, y, 1, 1]);
    lastFollowed = performance.now();
  }

  async function awaitLatePan(before) {
    for (let n = 0; n < 6 && same(box(), before) && (await frame(SLOWEST_FRAME_MS)); n++);
    if (same(box(), before)) throw new Error("a left drag on #control does not pan the board");
    await comeToRest();
  }

  // Does `job` to all the items. One pan serves as many as fit the window.
  // Returns false if it gave up, because `mayGoOn` said so or the view was moved away after a pan.
  async function visit(items, regionOf, doableOutside, job, mayGoOn = () => true) {
    for (let panned = false; mayGoOn(); panned = true) {
      const onScreen = screenTest(), doable = (item) => onScreen(regionOf(item)) || doableOutside(item);
      const later = items.filter((item) => !doable(item));
      if (panned && later.length === items.length) break;
      job(items.filter(doable));
      if (!later.length) return true;
      items = later;
      const [columns, rows] = room();
      const target = items.map(regionOf).reduce((a, b) => {
        const x = Math.min(a[0], b[0]), y = Math.min(a[1], b[1]);
        const width = Math.max(a[0] + a[2], b[0] + b[2]) - x, height = Math.max(a[1] + a[3], b[1] + b[3]) - y;
        return width <= columns && height <= rows ? [x, y, width, height] : a;
      });
      await centreOn(target);
      const awaited = tilesUnder(target).filter(({ id }) => paintedTiles.has(id));
      for (let n = 0; n < 60 && !awaited.every(({ id }) => document.getElementById(id)); n++) await frame();
      await noticePersonsMove();
    }
    return false;
  }

  for (const type of ["mousedown", "mouseup", "mousemove", "contextmenu"]) {
    addEventListener(type, (event) => {
      if (sending || !person.watched) return;
      person.holding = Boolean(event.buttons & 1);
      if (type === "mousemove") return;
      person.pressed = unpainted = true; // This counts off the board too, where a button restarts the game.
      if (!control.contains(event.target)) return;
      const { left, top, pitch } = box();
      const cell = [(event.clientX - left) / pitch, (event.clientY - top) / pitch].map(Math.floor);
      if (String(cell) !== String(person.cells.at(-1))) person.cells.push(cell);
    }, true);
  }
  for (const type of ["mousedown", "contextmenu", "click", "pointerdown", "touchstart", "wheel", "keydown", "resize"]) {
    addEventListener(type, () => {
      if (!sending && person.watched) person.seen = person.unsettled = true;
    }, { capture: true, passive: true });
  }
  addEventListener("blur", () => (person.holding = false));

  // The pixels

  function tilesUnder([x, y, width, height]) {
    const tiles = [], first = (cell) => Math.floor((cell * PITCH) / TILE);
    for (let j = first(y); j * TILE < (y + height) * PITCH; j++) {
      for (let i = first(x); i * TILE < (x + width) * PITCH; i++) tiles.push({ id: `${i}x${j}`, i, j });
    }
    return tiles;
  }

  // Chromium copies every tile in every frame, on the screen or not, which soon costs more than the game does.
  // So tiles are hidden while they are off the screen. Their pixels can still be drawn and read.
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  const nearScreen = new IntersectionObserver((tiles) => {
    for (const { target, isIntersecting } of tiles) target.toggleAttribute("data-off-screen", !isIntersecting);
  }, { root: control, rootMargin: `${PITCH}px` });

  const tilesIn = (nodes) =>
    [...nodes].flatMap((node) => (node instanceof HTMLCanvasElement ? node : [...(node.querySelectorAll?.("canvas") ?? [])]));

  for (const tile of tilesIn([anchor])) nearScreen.observe(tile);
  new MutationObserver((changes) => {
    for (const { addedNodes, removedNodes, oldValue } of changes) {
      if (oldValue) droppedTiles.add(oldValue); // The page has given this canvas to another tile.
      for (const tile of tilesIn(removedNodes)) droppedTiles.add(tile.id), nearScreen.unobserve(tile);
      for (const tile of tilesIn(addedNodes)) nearScreen.observe(tile);
    }
  }).observe(anchor, { childList: true, subtree: true, attributeFilter: ["id"], attributeOldValue: true });

  // On a page that adds a tile as soon as one of its cells changes, a tile that has never existed is blank.
  const isUpToDate = ({ id }) =>
    habits.paintsOutside && (document.getElementById(id) || (habits.addsOutside && !droppedTiles.has(id)));

  // A tile is read in place where it can be. Drawing it on another canvas makes Chromium copy all of it.
  function readerOf(tile) {
    try {
      return tile.getContext("2d") ?? copyOf(tile);
    } catch {
      return copyOf(tile); // The page has handed this canvas to an OffscreenCanvas.
    }
  }

  function copyOf(tile) {
    copy.clearRect(0, 0, TILE, TILE);
    copy.drawImage(tile, 0, 0);
    return copy;
  }

  function pixelsOf(region) {
    const [x, y, width, height] = region.map((cells) => cells * PITCH);
    if (scratch.length < width * height) scratch = new Uint32Array(width * height);
    scratch.fill(0, 0, width * height);
    for (const { id, i, j } of tilesUnder(region)) {
      const tile = document.getElementById(id);
      if (!tile) continue;
      const left = Math.max(x, i * TILE), top = Math.max(y, j * TILE);
      const columns = Math.min(x + width, (i + 1) * TILE) - left, rows = Math.min(y + height, (j + 1) * TILE) - top;
      const part = new Uint32Array(readerOf(tile).getImageData(left - i * TILE, top - j * TILE, columns, rows).data.buffer);
      for (let row = 0; row < rows; row++) {
        scratch.set(part.subarray(row * columns, (row + 1) * columns), (top - y + row) * width + left - x);
      }
    }
    return scratch;
  }

  // Returns a 53-bit hash of a cell's pixels. A wholly transparent cell gives 0.
  function fingerprint(pixels, start, stride) {
    let a = 0, b = 0;
    for (let row = 0; row < PITCH; row++) {
      for (let at = start + row * stride, end = at + PITCH; at < end; at++) {
        a = Math.imul(a ^ pixels[at], 0x9e3779b1);
        a ^= a >>> 15;
        b = Math.imul((b + pixels[at]) | 0, 0x85ebca6b);
        b ^= b >>> 13;
      }
    }
    return (a >>> 0) * 2 ** 21 + (b >>> 11);
  }

  // Most cells look like one seen before, so only new faces leave the page.
  function facesOf(region, fresh) {
    const [x, y, width, height] = region, pixels = pixelsOf(region), stride = width * PITCH, numbers = [];
    let noted = [];
    for (let row = 0; row < height; row++) {
      for (let column = 0; column < width; column++) {
        const start = (row * stride + column) * PITCH, print = fingerprint(pixels, start, stride);
        if (!faces.has(print)) {
          faces.set(print, faces.size);
          const face = new Uint32Array(PITCH * PITCH);
          for (let n = 0; n < PITCH; n++) face.set(pixels.subarray(start + n * stride, start + n * stride + PITCH), n * PITCH);
          fresh.push(btoa(String.fromCharCode.apply(null, new Uint8Array(face.buffer))));
        }
        const i = Math.floor(((x + column + 0.5) * PITCH) / TILE), j = Math.floor(((y + row + 0.5) * PITCH) / TILE);
        if (print && (i !== noted[0] || j !== noted[1])) paintedTiles.add((noted = [i, j]).join("x"));
        numbers.push(faces.get(print));
      }
    }
    return numbers;
  }

  function* piecesOf([x, y, width, height]) {
    const [columns, rows] = room();
    for (let top = 0; top < height; top += rows) {
      for (let left = 0; left < width; left += columns) {
        yield [x + left, y + top, Math.min(columns, width - left), Math.min(rows, height - top)];
      }
    }
  }

  const status = () => ["score", "helth", "mode"].map((id) => document.getElementById(id).textContent);

  // Returns what every look reports, and remembers the status so that a change by anybody else is noticed.
  const report = () => ({ status: (lastStatus = status()), undisturbed: person.watched && !person.seen });

  const commands = {
    // `where` is "screen" (pan to everything), "anywhere" (never pan) or "best" (pan when it is needed).
    async read({ regions, known, where }) {
      if (known !== faces.size) faces.clear();
      const first = faces.size, fresh = [];
      const trusted = ({ piece }) => where === "anywhere" || (where === "best" && tilesUnder(piece).every(isUpToDate));
      for (let tries = 0; tries < 20; tries++) {
        await painted();
        const wanted = regions.flatMap((region, index) => [...piecesOf(region)].map((piece) => ({ index, piece })));
        const pieces = [];
        const done = await visit(wanted, ({ piece }) => piece, trusted, (ready) => {
          for (const { index, piece } of ready) pieces.push([index, piece, facesOf(piece, fresh)]);
        });
        if (done) return { first, fresh, pieces, touched: person.cells, ...report() };
      }
      throw new Error("the board does not stay where it is panned to");
    },

    // Each batch is a list of [x, y, button, times], in any order. `done` is false if a person's input held some back.
    // `readAhead` holds the arguments of a `read` to make afterwards. It is given only while nobody else has been
    // seen, and the clicks then rely on that.
    async click({ batches, anywhere, readAhead }) {
      if (readAhead && String(status()) !== String(lastStatus)) person.seen = true;
      const undisturbed = () => !person.pressed && !(readAhead && person.seen) && canAim();
      const clickAll = (ready) => ready.forEach((item) => click(item, resting));
      let done = true;
      for (const batch of batches) {
        await waitToAim();
        done = await visit(batch, ([x, y]) => [x, y, 1, 1], () => anywhere || habits.clicksOutside, clickAll, undisturbed);
        if (!done) break;
      }
      person.pressed = false;
      if (!done || !readAhead) return { done };
      await follow(batches.at(-1).at(-1));
      return { done, reading: await commands.read(readAhead) };
    },

    async personActivity() {
      await waitToAim();
      const { moved } = person;
      person.moved = person.pressed = false;
      return { moved, touched: moved ? [] : person.cells.splice(0), ...report() };
    },

    // Returns the left, top, right and bottom of the play area, in cells.
    screen() {
      const { left, top, pitch } = box(), [x0, y0, x1, y1] = playArea();
      return [x0 - left, y0 - top, x1 - left, y1 - top].map((pixels) => Math.floor(pixels / pitch));
    },

    // Returns how long a right click takes to be painted, or null if it never is.
    async timeRightClick({ cell }) {
      if (!screenTest()([...cell, 1, 1])) await centreOn([...cell, 1, 1]);
      const face = () => fingerprint(pixelsOf([...cell, 1, 1]), 0, PITCH), before = face();
      const began = performance.now();
      click([...cell, 2, 1]);
      for (let frames = 0; performance.now() < began + 2000; frames++, await frame()) {
        if (face() === before) continue;
        unpainted = false;
        return { frames, ms: performance.now() - began };
      }
      return null;
    },

    centre: ({ region }) => centreOn(region).then(comeToRest),
    // Hides the tiles that are off the screen, or else all of them. A page may look for the tile under a click, so
    // this needs the evidence that clicks work where no tile shows.
    hide: ({ all }) =>
      void (habits.clicksOutside && sheet.replaceSync(`#anchor canvas${all ? "" : "[data-off-screen]"} { visibility: hidden }`)),

    assume: (found) => void Object.assign(habits, found),
    watchPerson: () => void Object.assign(person, { watched: true, moved: false, seen: false }),
  };

  // Arguments and results travel as JSON text, which Playwright carries much faster than arrays.
  return async (text) => {
    const [name, argument] = JSON.parse(text);
    measured = null;
    return JSON.stringify((await commands[name](argument)) ?? null);
  };
}
