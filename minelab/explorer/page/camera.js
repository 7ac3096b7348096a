// Which cells are in view. A region is [x, y, width, height]; lengths are in CSS pixels.

const LARGEST_CELL = 64;
const LARGEST_FITTED_CELL = 34;
const SMALLEST_CELL = 1e-7;
const FARTHEST = 2 ** 31 - 1000;

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

function overlap([ax, ay, aw, ah], [bx, by, bw, bh]) {
  const [x, y] = [Math.max(ax, bx), Math.max(ay, by)];
  return [x, y, Math.max(0, Math.min(ax + aw, bx + bw) - x), Math.max(0, Math.min(ay + ah, by + bh) - y)];
}

const area = (region) => region[2] * region[3];
const holds = (region, [x, y]) => area(overlap(region, [x, y, 1, 1])) > 0;

class Camera {
  constructor() {
    this.x = this.y = 0; // the middle of the view, in cells
    this.cell = 24;
    this.width = this.height = 0;
  }

  left(x) {
    return (x - this.x) * this.cell + this.width / 2;
  }

  top(y) {
    return (y - this.y) * this.cell + this.height / 2;
  }

  pointAt(left, top) {
    return [this.x + (left - this.width / 2) / this.cell, this.y + (top - this.height / 2) / this.cell];
  }

  cellAt(left, top) {
    return this.pointAt(left, top).map((n) => clamp(Math.floor(n), -FARTHEST, FARTHEST));
  }

  region() {
    const [x, y] = this.cellAt(0, 0);
    const [right, bottom] = this.cellAt(this.width, this.height);
    return [x, y, right - x + 1, bottom - y + 1];
  }

  centre([x, y, width, height]) {
    [this.x, this.y] = [x + width / 2, y + height / 2];
  }

  fit(region) {
    const cell = Math.min((this.width - 16) / region[2], (this.height - 16) / region[3], LARGEST_FITTED_CELL);
    this.cell = Math.max(SMALLEST_CELL, cell > 4 ? Math.floor(cell) : cell);
    this.centre(region);
  }

  pan(right, down) {
    this.x = clamp(this.x - right / this.cell, -FARTHEST, FARTHEST);
    this.y = clamp(this.y - down / this.cell, -FARTHEST, FARTHEST);
  }

  // The point under (left, top) stays there.
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const [x, y] = this.pointAt(left, top);
    this.cell = clamp(this.cell * factor, SMALLEST_CELL, LARGEST_CELL);
    this.pan(left - this.left(x), top - this.top(y));
  }
}
