// Lets the user check how a screenshot was read. It shows the picture around the cursor, and buttons to correct a
// cell in doubt.

import { INK, PAPER } from "./constants.js";
import { button, element, label, row, tick } from "./elements.js";
import { swatches } from "./palette.js";
import { holds } from "./regions.js";

const [COLUMNS, ROWS, CELL] = [9, 3, 28]; // of the close-up

export class ReadingCheck {
  constructor(explorer) {
    const { controls, sprites } = explorer;
    Object.assign(this, { explorer, controls, reading: null, picture: null });
    const act = (...command) => {
      explorer.editor.begin();
      explorer.act(...command);
    };
    this.words = element("div", "doubts");
    this.closeUp = element("canvas", "close-up", { ariaLabel: "The picture around the cursor" });
    this.closeUp.style.width = `${COLUMNS * CELL}px`;
    const choices = swatches(sprites, "It is", (symbol) => act("correct", { symbol }, { followsCursor: true }));
    this.choices = element("div", "palette", {}, ...choices.values());
    this.next = button("Go to a doubt");
    this.next.addEventListener("click", () => act("point", { cell: this.reading.nextDoubt }, { followsCursor: true }));
    this.whole = button("It is the whole board");
    this.whole.addEventListener("click", () => act("resize"));
    this.cut = element("div", "", {}, "The board may go on beyond the picture. If it does, press Edit and set its size.", row(this.whole));
    const hide = button("They are all hidden");
    hide.addEventListener("click", () => act("hide_rest"));
    this.rest = element("div", "", {}, "The cells marked ~ are outside the picture, so they get no advice.", row(hide));
    this.over = tick();
    this.over.addEventListener("change", () => explorer.repaint());
    controls.reading.append(this.words, this.closeUp, this.choices, row(label(this.over, "Show the picture"), this.next), this.cut, this.rest);
  }

  // The picture and the region that it covers, or null if it is not to be drawn over the board.
  get cover() {
    return this.over.checked && this.hasPicture ? [this.picture.bitmap, this.reading.region] : null;
  }

  get hasPicture() {
    return Boolean(this.reading) && this.picture?.serial === this.reading.serial;
  }

  show({ editor: { reading, cursor } }) {
    const { explorer } = this;
    if (reading?.serial !== this.reading?.serial) this.over.checked = false;
    this.reading = reading;
    this.controls.reading.hidden = !reading;
    if (!reading) return;
    if (!this.hasPicture) explorer.transport.ask("picture", () => !this.hasPicture && {});
    const isOnADoubt = explorer.editor.isOn && reading.doubts > 0 && String(cursor) === String(reading.nextDoubt);
    const count = `${reading.doubts.toLocaleString("en")} ${reading.doubts === 1 ? "cell is" : "cells are"} in doubt.`;
    this.words.textContent = isOnADoubt ? `${count} What is (${cursor.join(", ")})?` : reading.doubts ? count : "";
    this.closeUp.hidden = this.choices.hidden = !isOnADoubt;
    this.next.hidden = isOnADoubt || !reading.doubts;
    this.cut.hidden = !reading.isCut;
    this.rest.hidden = !reading.lacksCells;
    if (isOnADoubt && this.hasPicture && holds(reading.region, cursor)) this.drawCloseUp(cursor);
  }

  async receive({ serial }, bytes) {
    if (!bytes) return;
    this.picture = { serial, bitmap: await createImageBitmap(new Blob([bytes], { type: "image/jpeg" })) };
    this.show(this.explorer.frame);
    this.explorer.repaint();
  }

  drawCloseUp([x, y]) {
    const [left, top, columns, rows] = this.reading.region;
    const [cell, middle] = [Math.round(CELL * devicePixelRatio), [COLUMNS >> 1, ROWS >> 1]];
    const pen = Object.assign(this.closeUp, { width: COLUMNS * cell, height: ROWS * cell }).getContext("2d");
    pen.drawImage(this.picture.bitmap, (left - x + middle[0]) * cell, (top - y + middle[1]) * cell, columns * cell, rows * cell);
    for (const [strokeStyle, width] of [[PAPER, 4], [INK, 2]]) {
      Object.assign(pen, { strokeStyle, lineWidth: width * devicePixelRatio });
      pen.strokeRect(middle[0] * cell - 2, middle[1] * cell - 2, cell + 4, cell + 4);
    }
  }
}
