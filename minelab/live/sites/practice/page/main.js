// This script joins the parts of the page. It keeps the game private, as the real site does.

(() => {
  const element = (id) => document.getElementById(id);
  const write = (id, text) => {
    if (element(id).textContent !== String(text)) element(id).textContent = text;
  };

  let settings, game, tiles, mode, high = 0;
  try {
    settings = readSettings(location.search);
  } catch (error) {
    return write("problem", error.message);
  }
  const points = settings.points_per_life;
  if (points < Infinity) write("earning", `; one is earned every ${points.toLocaleString("en")} points`);
  const view = new View(element("anchor"), () => tiles?.update());

  // The high score is saved by a timer, so that a click costs nothing more. A browser may forbid storage.
  const storedHigh = () => Number(localStorage.getItem("minelab-high-score")) || 0;
  function saveHigh() {
    if (high > storedHigh()) localStorage.setItem("minelab-high-score", high);
  }
  try {
    high = storedHigh();
    setInterval(saveHigh, 500);
    addEventListener("pagehide", saveHigh);
  } catch {}

  function hearts(lives) {
    if (lives === 0) return "♡×0";
    if (lives === Infinity) return "♥×∞";
    if (lives <= 3 || (settings.hearts === "row" && lives <= 1000)) return "♥".repeat(lives);
    return settings.hearts === "plus" ? `♥♥♥+${lives - 3}` : `♥×${lives}`;
  }

  function showStatus() {
    high = Math.max(high, game.score);
    const status = { mode, high, score: game.score, things: game.things, helth: hearts(game.lives) };
    for (const [id, text] of Object.entries(status)) write(id, text);
    element("over").hidden = game.lives > 0;
    if (!game.lives) write("result", `${game.score.toLocaleString("en")} points`);
  }

  function newGame(name) {
    mode = name;
    game = new Game(settings.seed ?? Math.floor(Math.random() * 2 ** 32), settings.density ?? MODES[mode], settings);
    tiles?.detach();
    tiles = new Tiles(element("anchor"), game, view, settings);
    view.centre();
    showStatus();
  }

  listen(element("control"), view, settings, (move, cell) => {
    const blasts = game.blasts;
    game[move](...cell);
    if (!game.changed.length) return;
    if (game.blasts > blasts && settings.shake) view.shake();
    tiles.update();
    showStatus();
  });

  // As on the site, these buttons are in the page but not on the screen. Each one closes their dialog.
  for (const name of Object.keys(MODES)) {
    const button = Object.assign(document.createElement("button"), { id: `new-game-${name}`, textContent: name });
    button.onclick = () => newGame(name);
    element("cancel").before(button);
  }
  element("ctl-modes").onclick = () => element("modes").showModal();
  element("modes").onclick = ({ target }) => void (target === element("modes") && target.close()); // beside the form
  element("ctl-restart-host").onclick = element("again").onclick = () => newGame(mode);
  element("ctl-centre").onclick = () => view.centre();
  element("info").onclick = () => void (element("help").hidden = !element("help").hidden);
  addEventListener("resize", () => tiles?.update());
  newGame("impossible");
})();
