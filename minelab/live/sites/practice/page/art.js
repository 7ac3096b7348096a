// This script draws a cell: 24 pixels of interior, then its right and bottom grid lines. It needs no font.

const PITCH = 25, INTERIOR = 24, STUB = 17;
const ZERO_GREY = "rgba(153, 153, 153, 0.5)", DIGIT_GREY = "rgba(153, 153, 153, 0.6)", LINE_GREY = "#555";
const STAR_SHAPES = 4, MOST_CACHED = 4000;

const DIGITS = [
  null,
  ["#000099", "M9 9.5 L13 6.5 V18.5"],
  ["#006600", "M8.5 9.5 C8.5 5 15.5 5 15.5 9.5 C15.5 12 10.5 14 9 17.5 H16.5"],
  ["#aa0000", "M8.5 8.5 C10 5 15.5 6 15 9 Q14.5 11.5 11 11.8 C17.5 11.5 16.5 18 12 17.7 Q9.5 17.7 8.5 15.5"],
  ["#990099", "M14 18.5 V6.5 L8 14.8 H17"],
  ["#660000", "M16 6.8 H10 L9.3 12 C17.5 8.5 17.5 18 12 17.7 Q9.5 17.7 8.5 15.5"],
  ["#009999", "M15.3 7.5 C10 4.5 8.5 10 8.7 14 C9 19 15.5 19 15.5 14.3 C15.5 10 10 10.5 8.7 14"],
  ["#000000", "M7.5 7 H15.5 Q11.5 12 11 18.5"],
  ["#ffffff", "M12 11.7 C7.5 11 8 6.3 12 6.3 C16 6.3 16.5 11 12 11.7 C7 12 7.5 17.8 12 17.8 C16.5 17.8 17 12 12 11.7"],
];

function fillPath(pen, colour, path) {
  pen.fillStyle = colour;
  pen.fill(new Path2D(path));
}

function strokePath(pen, colour, path, width = 2.6) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.stroke(new Path2D(path));
}

function drawFace(pen, code) {
  if (isOpen(code)) {
    pen.fillStyle = code === 0 || code === MINE ? ZERO_GREY : DIGIT_GREY;
    pen.fillRect(0, 0, INTERIOR, INTERIOR);
    if (DIGITS[code]) strokePath(pen, ...DIGITS[code]);
  } else if (code === FLAG) {
    fillPath(pen, "#ff6600", "M8 3 H13 V13 H8 Z");
    fillPath(pen, "#ff0000", "M13 4 H21 L18 9 L21 14 H13 Z");
    fillPath(pen, "#333333", "M6 2 H8 V20 H11 V22 H3 V20 H6 Z");
  } else if (code === QUESTION) {
    strokePath(pen, "#020143", "M8 9 C8 4 16 4 16 8.5 C16 11.5 12 11.5 12 15 M12 16.5 V19.5");
  }
}

// Draws an explosion around (0, 0). Its spikes reach into the cells beside it.
function drawStar(pen, shape) {
  const spikes = 7 + (shape % 2), glow = pen.createRadialGradient(0, 0, 0, 0, 0, 15);
  for (const [at, colour] of [[0.3, "#fff"], [0.42, "#ffff2a"], [0.52, "#ffff2a"], [0.7, "#f80"], [1, "#c00"]]) {
    glow.addColorStop(at, colour);
  }
  const corners = Array.from({ length: 2 * spikes }, (_, i) => {
    const angle = (Math.PI * i) / spikes + 0.4 * shape, radius = i % 2 ? 8.5 : 14 + ((i + shape) % 3);
    return `${radius * Math.cos(angle)} ${radius * Math.sin(angle)}`;
  });
  strokePath(pen, "#200", `M${corners.join(" L")} Z`, 1.5);
  fillPath(pen, glow, `M${corners.join(" L")} Z`);
}

// Draws a potted cactus around (0, 0), over 3x3 cells.
function drawThing(pen) {
  pen.lineCap = "round";
  const pot = "M-16 14 H16 V19 H13 L10 32 H-10 L-13 19 H-16 Z";
  for (const [colour, outline] of [["#222", 4], ["#3f9a5c", 0]]) {
    strokePath(pen, colour, "M0 14 V-25", 10 + outline);
    strokePath(pen, colour, "M0 4 H-20 V-16 M0 -3 H20 V-21", 6 + outline);
  }
  strokePath(pen, "#222", pot, 4);
  fillPath(pen, "#b9713d", pot);
}

// Draws a line along the first axis. It is whole beside an open cell. Otherwise only stubs show, at open cells by its ends.
function lineParts(beside, before, after) {
  if (beside) return [[0, PITCH]];
  return [before && [0, STUB], after && [INTERIOR - STUB, STUB + 1]].filter(Boolean);
}

// `open` has a bit for each cell of the 3x3 block; `stars` lists [dx, dy, shape]; `thing` is [dx, dy].
function drawCell(pen, { code, open, stars, thing }) {
  const isOpenAt = (dx, dy) => open & (1 << (3 * dy + dx + 4));
  const centredOn = (dx, dy, draw) => {
    pen.save();
    pen.translate(dx * PITCH + INTERIOR / 2, dy * PITCH + INTERIOR / 2);
    draw();
    pen.restore();
  };
  drawFace(pen, code);
  const [here, right, below, corner] = [isOpenAt(0, 0), isOpenAt(1, 0), isOpenAt(0, 1), isOpenAt(1, 1)];
  pen.fillStyle = thing && thing[0] >= 0 ? ZERO_GREY : LINE_GREY;
  for (const [from, length] of lineParts(here || right, isOpenAt(0, -1) || isOpenAt(1, -1), below || corner)) {
    pen.fillRect(INTERIOR, from, 1, length);
  }
  pen.fillStyle = thing && thing[1] >= 0 ? ZERO_GREY : LINE_GREY;
  for (const [from, length] of lineParts(here || below, isOpenAt(-1, 0) || isOpenAt(-1, 1), right || corner)) {
    pen.fillRect(from, INTERIOR, length, 1);
  }
  if (thing) centredOn(...thing, () => drawThing(pen));
  for (const [dx, dy, shape] of stars) centredOn(dx, dy, () => drawStar(pen, shape));
}

class Art {
  #pictures = new Map();
  #pen = new OffscreenCanvas(PITCH, PITCH).getContext("2d", { willReadFrequently: true });

  // Returns the ImageData of a cell, which depends on its neighbours and on nothing further away.
  picture(game, x, y) {
    const look = { code: game.shown.get(x, y), open: 0, stars: [], thing: null };
    for (let place = 0; place < 9; place++) {
      const dx = (place % 3) - 1, dy = Math.floor(place / 3) - 1, code = game.shown.get(x + dx, y + dy);
      if (isOpen(code)) look.open |= 1 << place;
      if (code === MINE && !(dx && dy)) look.stars.push([dx, dy, mix(mix(x + dx) + y + dy) % STAR_SHAPES]);
      if (look.code === 0 && game.hasThing(x + dx, y + dy)) look.thing = [dx, dy];
    }
    const key = `${look.code} ${look.open} ${look.stars} ${look.thing}`;
    if (!this.#pictures.has(key)) {
      if (this.#pictures.size >= MOST_CACHED) this.#pictures.clear();
      this.#pen.clearRect(0, 0, PITCH, PITCH);
      drawCell(this.#pen, look);
      this.#pictures.set(key, this.#pen.getImageData(0, 0, PITCH, PITCH));
    }
    return this.#pictures.get(key);
  }
}
