// This script holds the rules. With every switch at its default, they are those of Game.endless.

const [HIDDEN, FLAG, MINE, QUESTION] = [9, 10, 11, 13]; // 0 to 8 are numbers
const AROUND = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

const isOpen = (code) => code <= 8 || code === MINE;
const neighbours = (x, y) => AROUND.map(([dx, dy]) => [x + dx, y + dy]);

// This stores a byte for each cell of the plane, in chunks of 32x32.
class Grid {
  #chunks = new Map();
  #last = {};

  #chunk(x, y) {
    const i = x >> 5, j = y >> 5;
    if (i !== this.#last.i || j !== this.#last.j) {
      const key = `${i},${j}`;
      if (!this.#chunks.has(key)) this.#chunks.set(key, new Uint8Array(1024).fill(HIDDEN));
      this.#last = { i, j, cells: this.#chunks.get(key) };
    }
    return this.#last.cells;
  }

  get(x, y) { return this.#chunk(x, y)[(y & 31) * 32 + (x & 31)]; }
  set(x, y, code) { this.#chunk(x, y)[(y & 31) * 32 + (x & 31)] = code; }
}

class Game {
  shown = new Grid();
  changed = []; // the cells that have changed since the page last took this list
  score = 0;
  things = 0;
  blasts = 0;

  constructor(seed, density, settings) {
    this.mined = endlessLayout(seed, density);
    this.settings = settings;
    this.#reveal(-1, -1);
  }

  get lives() { return this.settings.lives + Math.floor(this.score / this.settings.points_per_life) - this.blasts; }

  leftClick(x, y) {
    if (!this.#accepts(x, y)) return;
    const code = this.shown.get(x, y), { chords, flag_click } = this.settings;
    if (code <= 8) this.#chord(x, y, chords === "click");
    else if (code !== FLAG || flag_click === "opens") this.#reveal(x, y);
    else if (flag_click === "clears") this.#show(x, y, HIDDEN);
  }

  doubleClick(x, y) {
    if (this.settings.chords === "dblclick" && this.lives && this.shown.get(x, y) <= 8) this.#chord(x, y, true);
  }

  rightClick(x, y) {
    const code = this.shown.get(x, y);
    if (isOpen(code) || !this.#accepts(x, y)) return;
    const afterFlag = this.settings.question_marks ? QUESTION : HIDDEN;
    this.#show(x, y, code === HIDDEN ? FLAG : code === FLAG ? afterFlag : HIDDEN);
  }

  // A "thing" is the site's word for a picture over 3x3 zeros. Things lie on a lattice, so that they never overlap.
  hasThing(x, y) {
    if (x % 3 || y % 3 || this.shown.get(x, y) !== 0) return false;
    return neighbours(x, y).every((cell) => this.#number(...cell) === 0);
  }

  #accepts(x, y) {
    const touchesOpen = (cell) => neighbours(...cell).some((other) => isOpen(this.shown.get(...other)));
    return this.lives > 0 && (this.settings.far_clicks || neighbours(x, y).some(touchesOpen));
  }

  #number(x, y) { return AROUND.reduce((sum, [dx, dy]) => sum + this.mined(x + dx, y + dy), 0); }

  #show(x, y, code) {
    this.shown.set(x, y, code);
    this.changed.push([x, y]);
  }

  #chord(x, y, opens) {
    const { chords_count_blasts, chords_count_questions, auto_flags } = this.settings;
    const showing = (code) => neighbours(x, y).filter((cell) => this.shown.get(...cell) === code);
    const [hidden, flags, mines, questions] = [HIDDEN, FLAG, MINE, QUESTION].map(showing);
    const counted = flags.concat(chords_count_blasts ? mines : [], chords_count_questions ? questions : []);
    const number = this.shown.get(x, y), unflagged = hidden.concat(questions);
    if (opens && counted.length === number) {
      for (const cell of chords_count_questions ? hidden : unflagged) this.#reveal(...cell);
    } else if (auto_flags && flags.length + mines.length + unflagged.length === number) {
      for (const cell of unflagged) this.#show(...cell, FLAG);
    }
  }

  // A zero opens all its neighbours, which is a flood. A mine does the same, which is a blast.
  #reveal(startX, startY) {
    if (!this.lives || isOpen(this.shown.get(startX, startY))) return;
    const spared = (cell) =>
      this.settings.wrong_flags === "stay" && this.shown.get(...cell) === FLAG && !this.mined(...cell);
    const waiting = [[startX, startY]];
    while (waiting.length) {
      const [x, y] = waiting.pop();
      if (isOpen(this.shown.get(x, y))) continue;
      const code = this.mined(x, y) ? MINE : this.#number(x, y);
      this.#show(x, y, code);
      if (code !== MINE) this.score += code;
      if (code === MINE || code === 0) waiting.push(...neighbours(x, y).filter((cell) => !spared(cell)));
      this.things += this.hasThing(x, y);
    }
    this.blasts += this.mined(startX, startY);
  }
}
