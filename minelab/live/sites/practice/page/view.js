// This script places the board in the window, as it is panned, zoomed and shaken.

const ZOOMS = [0.5, 0.75, 1, 1.25, 1.5, 2];
const SHAKE_MS = 300, SHAKE_PIXELS = 8;

class View {
  #shakeEnds = 0;
  #jolt = [0, 0];

  constructor(anchor, onMove) {
    Object.assign(this, { anchor, onMove });
  }

  centre() { this.#place(innerWidth / 2, innerHeight / 2, 1); }

  pan(dx, dy) { this.#place(this.left + dx, this.top + dy, this.zoom); }

  // The point (x, y) of the window stays still.
  zoomBy(steps, x, y) {
    const zoom = ZOOMS[ZOOMS.indexOf(this.zoom) + steps] ?? this.zoom, ratio = zoom / this.zoom;
    this.#place(x - (x - this.left) * ratio, y - (y - this.top) * ratio, zoom);
  }

  // A shake is only for show: it does not move the cell under the pointer.
  cellAt(x, y) {
    return [x - this.left, y - this.top].map((pixels) => Math.floor(pixels / this.zoom / PITCH));
  }

  // Returns the left, top, right and bottom of what shows, in the tiles' pixels.
  visiblePixels() {
    return [-this.left, -this.top, innerWidth - this.left, innerHeight - this.top].map((p) => p / this.zoom);
  }

  shake() {
    this.#shakeEnds = performance.now() + SHAKE_MS;
    const jolt = () => {
      const remaining = Math.max(0, this.#shakeEnds - performance.now());
      const reach = (SHAKE_PIXELS * remaining) / SHAKE_MS;
      this.#jolt = [reach * Math.sin(remaining / 9), reach * Math.cos(remaining / 7)];
      this.#transform();
      if (remaining) requestAnimationFrame(jolt);
    };
    requestAnimationFrame(jolt);
  }

  #place(left, top, zoom) {
    Object.assign(this, { left: Math.round(left), top: Math.round(top), zoom });
    this.#transform();
    this.onMove();
  }

  #transform() {
    const [x, y] = [this.left + this.#jolt[0], this.top + this.#jolt[1]];
    this.anchor.style.transform = `translate(${x}px, ${y}px) scale(${this.zoom})`;
  }
}
