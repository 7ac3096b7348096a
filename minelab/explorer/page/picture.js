// The page's copy of the screenshot that belongs to the scene. It is fetched once.

export class Picture {
  constructor(explorer) {
    Object.assign(this, { explorer, wanted: null, held: null });
  }

  // This is null until the picture has arrived.
  get bitmap() {
    return this.held?.serial === this.wanted ? this.held.bitmap : null;
  }

  show({ editor: { picture } }) {
    this.wanted = picture;
    const isMissing = () => this.wanted !== null && !this.bitmap;
    if (isMissing()) this.explorer.transport.ask("picture", () => isMissing() && {});
  }

  async receive({ serial }, bytes) {
    if (!bytes) return;
    this.held = { serial, bitmap: await createImageBitmap(new Blob([bytes], { type: "image/jpeg" })) };
    this.explorer.readingCheck.show(this.explorer.frame);
    this.explorer.repaint();
  }
}
