// The page's copy of the board. The changes that frames.py packs keep it up to date.

import { HIDDEN, SIDE, UNCHANGED } from "./constants.js";

export class BoardCopy {
  constructor() {
    this.tiles = new Map();
    this.serial = null;
  }

  // Returns false if an earlier frame was missed.
  apply(frame, bytes) {
    if (frame.isWhole) this.tiles.clear();
    else if (this.serial === null || frame.serial !== this.serial + 1) return false;
    this.serial = frame.serial;
    frame.tiles.forEach(([x, y], n) => {
      const key = `${x},${y}`;
      const codes = this.tiles.get(key)?.codes ?? new Uint8Array(SIDE * SIDE).fill(HIDDEN);
      const changes = bytes.subarray(n * codes.length);
      for (let i = 0; i < codes.length; i++) if (changes[i] !== UNCHANGED) codes[i] = changes[i];
      const shown = shownPart(codes, x, y);
      if (shown) this.tiles.set(key, { x, y, codes, shown });
      else this.tiles.delete(key);
    });
    return true;
  }

  code(x, y) {
    const left = Math.floor(x / SIDE) * SIDE;
    const top = Math.floor(y / SIDE) * SIDE;
    return this.tiles.get(`${left},${top}`)?.codes[(y - top) * SIDE + x - left] ?? HIDDEN;
  }

  // Returns the region around all the cells that are not hidden, or null.
  extent() {
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (const { shown: [x, y, width, height] } of this.tiles.values()) {
      [left, top] = [Math.min(left, x), Math.min(top, y)];
      [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
    }
    return this.tiles.size ? [left, top, right - left, bottom - top] : null;
  }
}

function shownPart(codes, x, y) {
  let [left, top, right, bottom] = [SIDE, SIDE, -1, -1];
  for (let i = 0; i < codes.length; i++) {
    if (codes[i] === HIDDEN) continue;
    const column = i % SIDE;
    bottom = (i - column) / SIDE;
    top = Math.min(top, bottom);
    left = Math.min(left, column);
    right = Math.max(right, column);
  }
  return right < 0 ? null : [x + left, y + top, right - left + 1, bottom - top + 1];
}
