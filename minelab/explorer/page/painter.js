// Draws the board and its layers on the canvas, in whole device pixels.

import { drawAxes } from "./axes.js";
import { DOUBT_STAMP, FAINT_INK, FIRST_CELL_STAMP, HIDDEN, INK, LAST_CLUE, PAPER, SIDE } from "./constants.js";
import { area, eachCell, holds, overlap } from "./regions.js";

const SMALLEST_DETAILED_CELL = 9;
const SMALLEST_MARK = 7;
const SMALLEST_TILE = 8; // Below this size an opening would be invisible, so a dot marks it.

export class Painter {
  constructor(canvas, camera, sprites) {
    Object.assign(this, { canvas, camera, sprites });
    this.pen = canvas.getContext("2d");
  }

  paint({ board, walls, overlay, reasons, selected, hovered, pointedOut, cover }) {
    const { camera, canvas, pen } = this;
    this.ratio = devicePixelRatio;
    const [width, height] = [camera.width, camera.height].map((length) => Math.round(length * this.ratio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const view = walls ? overlap(camera.region(), walls) : camera.region();
    const isDetailed = camera.cell >= SMALLEST_DETAILED_CELL;
    pen.clearRect(0, 0, width, height);
    if (!area(view)) return;
    this.cells(board, view);
    if (overlay?.raster) this.image(this.sprites.bitmap(overlay, overlay.raster, overlay.region[2]), overlay.region, view);
    if (isDetailed) this.symbols(board, overlay, view);
    const stampAll = (marks) => marks.forEach((mark) => holds(view, mark) && this.mark(mark, isDetailed ? board : null));
    stampAll(overlay.marks);
    if (reasons.length) this.veil(view);
    stampAll(reasons);
    if (isDetailed) this.grid(view);
    if (cover) this.cover(cover, board, overlay, view);
    if (walls) this.outline(walls, FAINT_INK, 1);
    for (const region of overlay?.outlines ?? []) this.outline(region, INK, 2, [7, 4]);
    drawAxes(pen, camera, view, pointedOut ?? (hovered && holds(view, hovered) ? hovered : selected));
    for (const [cell, margin] of [[selected, 0], [pointedOut, 0.25]]) {
      if (!cell) continue;
      const around = [cell[0] - margin, cell[1] - margin, 1 + 2 * margin, 1 + 2 * margin];
      this.outline(around, PAPER, 5);
      this.outline(around, INK, 2.5, walls && !holds(walls, cell) ? [4, 3] : []);
    }
  }

  // The picture is faint outside the cells that were read. A small mark in each cell's corner says how the cell was read.
  cover({ bitmap, place, region }, board, overlay, view) {
    const { pen, sprites, camera } = this;
    const paintPicture = (globalAlpha) => Object.assign(pen, { globalAlpha, imageSmoothingEnabled: true }).drawImage(bitmap, ...this.box(place));
    paintPicture(0.45);
    pen.save();
    pen.beginPath();
    pen.rect(...this.box(overlap(region, view)));
    pen.clip();
    paintPicture(1);
    pen.restore();
    pen.globalAlpha = 1;
    if (camera.cell < SMALLEST_DETAILED_CELL) return;
    this.grid(view);
    const size = Math.round(camera.cell * this.ratio * 0.42);
    Object.assign(pen, { font: `bold ${size}px system-ui, sans-serif`, textAlign: "center" });
    const badge = (x, y, number, label = "") => {
      const { fill, text, textInk } = sprites.stamps[number];
      const [left, top] = [this.left(x), this.top(y)];
      Object.assign(pen, { fillStyle: number === DOUBT_STAMP ? fill : PAPER }).fillRect(left, top, size, size);
      // A sprite of this size would leave its text out.
      if (label || text) Object.assign(pen, { fillStyle: label ? INK : textInk }).fillText(label || text, left + size / 2, top + size * 0.86);
      else pen.drawImage(sprites.sprite(number, size), left, top);
    };
    eachCell(view, (x, y) => {
      const code = board.code(x, y);
      if (code !== HIDDEN) badge(x, y, FIRST_CELL_STAMP + code, code ? "" : "0");
    });
    for (const [x, y, number] of overlay.marks) if (number === DOUBT_STAMP) badge(x, y, number);
  }

  // Everything else fades while an explanation is shown, so that its clues stand out from any layer.
  veil(view) {
    Object.assign(this.pen, { fillStyle: PAPER, globalAlpha: 0.45 });
    this.pen.fillRect(...this.box(view));
    this.pen.globalAlpha = 1;
  }

  left(x) {
    return Math.round(this.camera.left(x) * this.ratio);
  }

  top(y) {
    return Math.round(this.camera.top(y) * this.ratio);
  }

  box([x, y, width, height]) {
    const [left, top] = [this.left(x), this.top(y)];
    return [left, top, Math.max(1, this.left(x + width) - left), Math.max(1, this.top(y + height) - top)];
  }

  image(bitmap, region, view) {
    const part = overlap(region, view);
    if (!area(part)) return;
    this.pen.imageSmoothingEnabled = this.camera.cell * this.ratio < 2;
    this.pen.drawImage(bitmap, part[0] - region[0], part[1] - region[1], part[2], part[3], ...this.box(part));
  }

  cells(board, view) {
    const { pen, sprites } = this;
    pen.fillStyle = sprites.stamps[FIRST_CELL_STAMP + HIDDEN].fill;
    pen.fillRect(...this.box(view));
    pen.fillStyle = INK;
    const dot = Math.round(3 * this.ratio);
    for (const tile of board.tiles.values()) {
      if (!area(overlap(tile.shown, view))) continue;
      if (this.camera.cell * SIDE >= SMALLEST_TILE) {
        this.image(sprites.bitmap(tile, tile.codes, SIDE, FIRST_CELL_STAMP), [tile.x, tile.y, SIDE, SIDE], view);
      } else {
        const [left, top, width, height] = this.box(tile.shown);
        pen.fillRect(left - (dot >> 1), top - (dot >> 1), Math.max(dot, width), Math.max(dot, height));
      }
    }
  }

  symbols(board, overlay, view) {
    const { pen, sprites } = this;
    const size = Math.floor(this.camera.cell * this.ratio);
    const stamp = (number, x, y) => {
      const { shape, text } = sprites.stamps[number];
      if (shape || text) pen.drawImage(sprites.sprite(number, size), this.left(x), this.top(y));
    };
    const raster = overlay?.raster;
    const [rasterX, rasterY, rasterWidth, rasterHeight] = raster ? overlay.region : [0, 0, 0, 0];
    const rasterAt = (column, row) =>
      column >= 0 && row >= 0 && column < rasterWidth && row < rasterHeight ? raster[row * rasterWidth + column] : 0;
    eachCell(overlap(view, [rasterX, rasterY, rasterWidth, rasterHeight]), (x, y) => stamp(rasterAt(x - rasterX, y - rasterY), x, y));
    for (const tile of board.tiles.values()) {
      eachCell(overlap(tile.shown, view), (x, y) => {
        const code = tile.codes[(y - tile.y) * SIDE + x - tile.x];
        if (code <= LAST_CLUE || !rasterAt(x - rasterX, y - rasterY)) stamp(FIRST_CELL_STAMP + code, x, y);
      });
    }
  }

  mark([x, y, number, text], board) {
    const size = Math.floor(Math.max(this.camera.cell, SMALLEST_MARK) * this.ratio);
    const inset = Math.round((Math.floor(this.camera.cell * this.ratio) - size) / 2);
    const corner = [this.left(x) + inset, this.top(y) + inset];
    this.pen.drawImage(this.sprites.sprite(number, size, text), ...corner);
    const code = board?.code(x, y) ?? HIDDEN;
    if (code <= LAST_CLUE && !text) this.pen.drawImage(this.sprites.sprite(FIRST_CELL_STAMP + code, size), ...corner);
  }

  grid(view) {
    const { pen } = this;
    const [left, top, width, height] = this.box(view);
    Object.assign(pen, { fillStyle: FAINT_INK, globalAlpha: 0.25 });
    for (let x = view[0]; x < view[0] + view[2]; x++) pen.fillRect(this.left(x), top, 1, height);
    for (let y = view[1]; y < view[1] + view[3]; y++) pen.fillRect(left, this.top(y), width, 1);
    pen.globalAlpha = 1;
  }

  outline(region, ink, width, dashes = []) {
    const [x, y, columns, rows] = this.camera.region();
    // The outline is clipped, since the cost of a dashed line grows with its length.
    const part = overlap(region, [x - 2, y - 2, columns + 4, rows + 4]);
    if (!area(part)) return;
    Object.assign(this.pen, { strokeStyle: ink, lineWidth: width * this.ratio });
    this.pen.setLineDash(dashes.map((length) => length * this.ratio));
    this.pen.strokeRect(...this.box(part));
  }
}
