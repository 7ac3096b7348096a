// Shows a whole picture in place of the board, so that the user can drag a box round its cells. A box is
// [left, top, right, bottom] in the picture's pixels. The kernel keeps it, so that it can be undone.

import { INK, PAPER } from "./constants.js";
import { button, element, label, row, tick } from "./elements.js";
import { clamp } from "./regions.js";

const GRIP = 7; // A drag that starts within this many screen pixels of an edge moves that edge.
const MARGIN = 12;

export class BoxPicker {
  constructor(explorer) {
    const { controls } = explorer;
    Object.assign(this, { explorer, controls, boxing: null, drag: null });
    this.canvas = element("canvas", "picker", { ariaLabel: "The picture", hidden: true });
    controls.stage.append(this.canvas);
    const field = (ariaLabel, placeholder = "") => element("input", "", { type: "number", ariaLabel, title: ariaLabel, placeholder });
    this.fields = { size: [field("Columns"), field("Rows")], box: ["left", "top", "right", "bottom"].map((side) => field(`The box's ${side} edge, in pixels`, side)) };
    for (const [name, inputs] of Object.entries(this.fields)) {
      const send = () => inputs.every((input) => input.value) && explorer.act("set_box", { [name]: inputs.map((input) => input.valueAsNumber) });
      for (const input of inputs) input.addEventListener("change", send);
    }
    this.zoom = tick();
    this.zoom.addEventListener("change", () => this.paint());
    this.straight = tick();
    this.straight.addEventListener("change", () => explorer.act("straighten", { is_straightened: this.straight.checked }));
    const acting = (text, action) => {
      const made = button(text);
      made.addEventListener("click", () => {
        controls.focusBoard();
        explorer.act(action);
      });
      return made;
    };
    const [columns, rows] = this.fields.size;
    this.counts = element("div", "", {}, element("p", "", {}, "Check that the lines run between the cells. If they do not, drag an edge, or correct these numbers."));
    this.counts.append(row(label("Columns", columns), label("Rows", rows), label(this.zoom, "Zoom to the box")));
    controls.boxing.append(
      element("p", "request", {}, "Drag a box round the cells, without the board's frame."),
      element("div", "", {}, "Or type its edges, in pixels:", row(...this.fields.box)),
      this.counts,
      row(label(this.straight, "Straighten a photograph")),
      row(acting("Read these cells", "read_box"), acting("Back to the board", "close_box")),
    );
    this.canvas.addEventListener("pointerdown", (event) => this.press(event));
    this.canvas.addEventListener("pointermove", (event) => this.move(event));
    this.canvas.addEventListener("pointerup", () => this.release());
    this.canvas.addEventListener("pointercancel", () => (this.drag = null));
    this.canvas.addEventListener("mousedown", (event) => event.preventDefault()); // The board keeps the keys.
  }

  show({ editor: { boxing, hasFailed } }) {
    const { controls } = this;
    if (boxing && this.explorer.isActing) return; // This frame is older than the user's last action.
    if (!boxing && controls.boxing.matches(":focus-within")) controls.focusBoard();
    if (!boxing?.box) this.zoom.checked = false;
    this.boxing = boxing;
    this.straight.checked = Boolean(boxing?.isStraightened);
    controls.root.classList.toggle("minelab-is-boxing", Boolean(boxing));
    this.canvas.hidden = controls.boxing.hidden = !boxing;
    this.counts.hidden = !boxing?.box;
    for (const [name, inputs] of Object.entries(this.fields)) {
      inputs.forEach((input, n) => {
        // A frame must not overwrite what is being typed, unless it changes this number or refuses one.
        const value = boxing?.[name]?.[n] ?? "";
        if (input.shown !== value || (hasFailed && !input.matches(":focus"))) input.value = input.shown = value;
      });
    }
  }

  // Returns the scale and the offset that take the picture's pixels to the canvas.
  view() {
    const { box, pixels } = this.boxing;
    const room = [this.canvas.clientWidth, this.canvas.clientHeight];
    const [part, margin] = this.zoom.checked && box ? [box, 4 * MARGIN] : [[0, 0, ...pixels], MARGIN];
    const scale = Math.min(...room.map((length, axis) => (length - 2 * margin) / (part[axis + 2] - part[axis])));
    return { scale, offset: room.map((length, axis) => (length - scale * (part[axis] + part[axis + 2])) / 2) };
  }

  pixelAt(event) {
    const { scale, offset } = this.view();
    return [event.offsetX, event.offsetY].map((n, axis) => Math.round((n - offset[axis]) / scale));
  }

  // Returns the indices of the box's edges that lie under a pixel.
  edgesAt(pixel) {
    const [{ box }, reach] = [this.boxing, GRIP / this.view().scale];
    if (!box || pixel.some((n, axis) => n < box[axis] - reach || n > box[axis + 2] + reach)) return [];
    return [0, 1, 2, 3].filter((edge) => Math.abs(pixel[edge % 2] - box[edge]) <= reach);
  }

  press(event) {
    if (event.button || !event.isPrimary) return;
    const pixel = this.pixelAt(event);
    const edges = this.edgesAt(pixel);
    this.drag = edges.length ? { box: [...this.boxing.box], edges } : { box: [...pixel, ...pixel], edges: [2, 3], isNew: true };
    this.canvas.setPointerCapture(event.pointerId);
    this.explorer.editor.begin();
  }

  move(event) {
    const pixel = this.pixelAt(event);
    this.canvas.style.cursor = !this.drag && this.edgesAt(pixel).length ? "move" : "";
    if (!this.drag) return;
    for (const edge of this.drag.edges) this.drag.box[edge] = pixel[edge % 2];
    this.paint();
  }

  release() {
    if (!this.drag) return;
    const { box: corners, isNew = false } = this.drag;
    const box = [Math.min, Math.min, Math.max, Math.max].map((pick, edge) => pick(corners[edge % 2], corners[(edge % 2) + 2]));
    this.drag = null;
    if (Math.min(box[2] - box[0], box[3] - box[1]) * this.view().scale < GRIP) return this.paint(); // It was only a click.
    this.boxing = { ...this.boxing, box, size: isNew ? null : this.boxing.size };
    this.explorer.act("set_box", { box, is_new: isNew });
  }

  paint() {
    if (!this.boxing) return;
    const { canvas, drag, boxing } = this;
    const { scale, offset } = this.view();
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((length) => Math.round(length * devicePixelRatio));
    const pen = Object.assign(canvas, { width, height }).getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    const { bitmap } = this.explorer.picture;
    if (bitmap) pen.drawImage(bitmap, ...offset, ...boxing.pixels.map((length) => length * scale));
    canvas.dataset.view = JSON.stringify([scale, ...offset]); // for scripts that drive the page
    const box = drag?.box ?? boxing.box;
    if (!box) return;
    const [left, top, right, bottom] = box.map((n, edge) => clamp(offset[edge % 2] + n * scale, -1e5, 1e5));
    const [columns, rows] = (!drag?.isNew && boxing.size) || [1, 1];
    for (let n = 0; n <= columns; n++) pen.rect(left + ((right - left) * n) / columns, top, 0, bottom - top);
    for (let n = 0; n <= rows; n++) pen.rect(left, top + ((bottom - top) * n) / rows, right - left, 0);
    for (const [strokeStyle, lineWidth] of [[PAPER, 2.5], [INK, 1]]) Object.assign(pen, { strokeStyle, lineWidth }).stroke();
  }
}
