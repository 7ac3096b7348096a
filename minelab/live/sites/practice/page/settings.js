// This script reads the settings from the address, as in index.html?seed=1&lives=none&tiles=dropped

// These are densities. Only that of the impossible mode is known to be the real site's.
const MODES = { beginner: 0.14, master: 0.2, ultimate: 0.26, impossible: 0.31, deathmatch: 0.35 };

// The first value is the default. practice/__init__.py has the same table.
const SWITCHES = {
  acts_on: ["click", "mouseup", "mousedown"],
  chords: ["click", "dblclick", "none"],
  chords_count_blasts: [true, false],
  chords_count_questions: [false, true],
  auto_flags: [true, false],
  question_marks: [true, false],
  flag_click: ["nothing", "opens", "clears"],
  wrong_flags: ["open", "stay"],
  far_clicks: [true, false],
  outside_clicks: [true, false],
  tiles: ["kept", "dropped", "stale"],
  paint: ["now", "frame", "late"],
  drag: ["late", "half", "full"],
  zoom_on: ["wheel", "keys"],
  hearts: ["times", "row", "plus"],
  shake: [true, false],
};

const isCountOrNone = (n) => n === Infinity || (Number.isInteger(n) && n >= 1);

const NUMBERS = {
  seed: (n) => Number.isSafeInteger(n) && n >= 0,
  density: (n) => n >= 0.12 && n <= 0.38, // Outside this range, a flood or a blast may never end.
  lives: isCountOrNone,
  points_per_life: isCountOrNone,
};

function readSettings(query) {
  const settings = { lives: 3, points_per_life: 1000 };
  for (const [name, values] of Object.entries(SWITCHES)) settings[name] = values[0];
  for (const [name, text] of new URLSearchParams(query)) {
    const number = text === "none" ? Infinity : Number(text);
    let value;
    if (Object.hasOwn(SWITCHES, name)) value = SWITCHES[name].find((choice) => String(choice) === text);
    else if (Object.hasOwn(NUMBERS, name) && NUMBERS[name](number)) value = number;
    if (value === undefined) throw new RangeError(`This page cannot use ${name}=${text}`);
    settings[name] = value;
  }
  return settings;
}
