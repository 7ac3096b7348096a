// This script keeps the canvas tiles painted. Only changed cells and new tiles cost anything.

const TILE = 512;
const MOST_KEPT = 256; // a megabyte each
const LATE_MS = 60;

const tileOf = (pixel) => Math.floor(pixel / TILE);

class Tiles {
  #art = new Art();
  #tiles = new Map(); // by id, the most recently used last
  #scheduled = false;

  constructor(anchor, game, view, settings) {
    Object.assign(this, { anchor, game, view, settings });
    anchor.replaceChildren();
  }

  update() {
    if (this.settings.paint === "now") return this.#paint();
    if (this.#scheduled) return;
    this.#scheduled = true;
    if (this.settings.paint === "frame") requestAnimationFrame(() => this.#paint());
    else setTimeout(() => this.#paint(), LATE_MS);
  }

  #paint() {
    this.#scheduled = false;
    const [left, top, right, bottom] = this.view.visiblePixels().map(tileOf);
    const onScreen = ({ i, j }) => i >= left && i <= right && j >= top && j <= bottom;
    for (const [x, y] of this.#takeChanged()) {
      for (let j = tileOf(y * PITCH); j <= tileOf(y * PITCH + INTERIOR); j++) {
        for (let i = tileOf(x * PITCH); i <= tileOf(x * PITCH + INTERIOR); i++) {
          if (this.settings.tiles === "kept" || onScreen({ i, j })) this.#paintCell(this.#freshTile(i, j), x, y);
          else if (this.#tiles.has(`${i}x${j}`)) this.#tiles.get(`${i}x${j}`).stale = true;
        }
      }
    }
    for (let j = top; j <= bottom; j++) for (let i = left; i <= right; i++) this.#freshTile(i, j);
    const room = this.settings.tiles === "dropped" ? 0 : MOST_KEPT;
    for (const [id, tile] of this.#tiles) {
      if (this.#tiles.size <= room) break;
      if (onScreen(tile)) continue;
      tile.pen.canvas.remove();
      this.#tiles.delete(id);
    }
  }

  // Changed cells are painted with their neighbours, because lines, explosions and things reach into those.
  #takeChanged() {
    const cells = this.game.changed.splice(0).flatMap((cell) => [cell, ...neighbours(...cell)]);
    return new Map(cells.map((cell) => [String(cell), cell])).values();
  }

  #freshTile(i, j) {
    const id = `${i}x${j}`, tile = this.#tiles.get(id) ?? this.#newTile(id, i, j);
    this.#tiles.delete(id);
    this.#tiles.set(id, tile);
    if (tile.stale) {
      tile.stale = false;
      for (let y = Math.floor((j * TILE) / PITCH); y * PITCH < (j + 1) * TILE; y++) {
        for (let x = Math.floor((i * TILE) / PITCH); x * PITCH < (i + 1) * TILE; x++) this.#paintCell(tile, x, y);
      }
    }
    return tile;
  }

  #newTile(id, i, j) {
    const canvas = Object.assign(document.createElement("canvas"), { id, width: TILE, height: TILE });
    Object.assign(canvas.style, { left: `${i * TILE}px`, top: `${j * TILE}px` });
    this.anchor.append(canvas);
    return { i, j, stale: true, pen: canvas.getContext("2d", { willReadFrequently: true }) };
  }

  #paintCell({ pen, i, j }, x, y) {
    pen.putImageData(this.#art.picture(this.game, x, y), x * PITCH - i * TILE, y * PITCH - j * TILE);
  }

  // A paint that is still to come would add this game's tiles to the next one's.
  detach() { this.anchor = document.createElement("div"); }
}
