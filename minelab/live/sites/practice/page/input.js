// This script turns mouse events into moves, drags and zooms. In `play(move, cell)`, `move` names a method of Game.

const DRAG_THRESHOLD = 5;

function listen(control, view, settings, play) {
  let press = null; // where the left button went down, or the drag has got to
  let dragged = false;

  function act(move, { clientX: x, clientY: y }) {
    const inside = x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
    if (!dragged && (inside || settings.outside_clicks)) play(move, view.cellAt(x, y));
  }

  function actOnButton(event) {
    if (event.type !== settings.acts_on) return;
    if (event.button === 0) act("leftClick", event);
    if (event.button === 2) act("rightClick", event);
  }

  control.addEventListener("mousedown", (event) => {
    dragged = false;
    press = event.button === 0 ? event : null;
    actOnButton(event);
  });
  control.addEventListener("mouseup", actOnButton);
  control.addEventListener("click", actOnButton);
  control.addEventListener("dblclick", (event) => act("doubleClick", event));
  control.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    if (settings.acts_on === "click") act("rightClick", event);
  });
  addEventListener("mouseup", () => (press = null));

  addEventListener("mousemove", (event) => {
    if (!press) return;
    const dx = event.clientX - press.clientX, dy = event.clientY - press.clientY;
    if (!dragged && Math.hypot(dx, dy) < DRAG_THRESHOLD) return;
    // Two equal mouse moves were seen to pan the site by half their sum. So it either loses the first, or halves each.
    const share = { late: dragged ? 1 : 0, half: 0.5, full: 1 }[settings.drag];
    [press, dragged] = [event, true];
    view.pan(share * dx, share * dy);
  });

  control.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (settings.zoom_on === "wheel") view.zoomBy(-Math.sign(event.deltaY), event.clientX, event.clientY);
  });
  addEventListener("keydown", ({ key }) => {
    const steps = { "+": 1, "-": -1 }[key];
    if (steps && settings.zoom_on === "keys") view.zoomBy(steps, innerWidth / 2, innerHeight / 2);
  });
}
