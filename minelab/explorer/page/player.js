// The slider and the play button.

export class Player {
  constructor(explorer) {
    const { controls } = explorer;
    Object.assign(this, { explorer, controls, timer: null });
    const jump = (position) => {
      this.stop();
      this.goTo(position);
    };
    controls.slider.addEventListener("input", () => jump(this.position));
    controls.back.addEventListener("click", () => jump(this.position - 1));
    controls.forward.addEventListener("click", () => jump(this.position + 1));
    controls.play.addEventListener("click", () => (this.timer ? this.stop() : this.start()));
  }

  get position() {
    return this.controls.slider.valueAsNumber;
  }

  get last() {
    return Number(this.controls.slider.max);
  }

  show({ count, position, isLive }, isSettled) {
    this.controls.timeline.hidden = count === 1 && !isLive;
    this.controls.slider.max = count - 1;
    if (isSettled) this.controls.slider.value = position;
  }

  goTo(position) {
    this.controls.slider.value = position;
    // The position -1 stays at the end of a live game as the game grows.
    this.explorer.goTo(this.position === this.last ? -1 : this.position);
  }

  // Playback follows the clock, so it skips steps when frames arrive too slowly.
  start() {
    if (this.position === this.last) this.goTo(0);
    let [then, due] = [performance.now(), 0];
    this.timer = setInterval(() => {
      const now = performance.now();
      due += ((now - then) / 1000) * Number(this.controls.speed.value);
      then = now;
      if (due < 1) return;
      this.goTo(this.position + Math.floor(due));
      due %= 1;
      if (this.position === this.last) this.stop();
    }, 16);
    this.label("Pause");
  }

  stop() {
    clearInterval(this.timer);
    this.timer = null;
    this.label("Play");
  }

  label(text) {
    Object.assign(this.controls.play, { textContent: text, title: text, ariaLabel: text });
  }
}
