// All that passes between a view and the kernel. Of each kind of request one is out at a time, and it is worded only
// when it leaves, so whatever went stale in between is never asked. What a person does is never dropped: it queues.

async function inflate(data) {
  const stream = new Blob([data]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

export class Transport {
  #model;
  #name = Math.random().toString(36).slice(2, 10);
  #out = new Set();
  #waiting = new Map();
  #commands = [];
  #inbox = Promise.resolve();
  #listener = null;
  #onMessage = (message, buffers) => this.#receive(message, buffers?.[0]);

  constructor(model) {
    this.#model = model;
  }

  // The height, the layers and whether to follow, as the widget was made.
  get settings() {
    return this.#model.get("_settings");
  }

  // The listener has `handle(message, bytes, isOurs)` and `fail(error)`. True if a first frame is on its way to it.
  open(listener) {
    this.#listener = listener;
    this.#model.on("msg:custom", this.#onMessage);
    const opening = this.#model.get("_opening");
    if (opening.kind) this.#receive(opening, opening.data);
    return Boolean(opening.kind);
  }

  close() {
    this.#model.off("msg:custom", this.#onMessage);
  }

  // `word` returns the request, or null if there is nothing left to ask.
  ask(kind, word) {
    this.#waiting.set(kind, word);
    this.#flush(kind);
  }

  // A command may come with a promise of bytes. `word` returns the rest of the request.
  act(command, data, word) {
    this.#commands.push({ command, data });
    const next = () => {
      const withData = this.#commands.findIndex((queued) => queued.data);
      const batch = this.#commands.splice(0, withData < 0 ? Infinity : withData + 1);
      if (this.#commands.length) this.#waiting.set("act", next);
      return { ...word(), commands: batch.map((queued) => queued.command), data: batch.at(-1).data };
    };
    this.ask("act", next);
  }

  get isActing() {
    return this.#out.has("act") || this.#commands.length > 0;
  }

  async #send(kind, { data, ...request }) {
    const bytes = data && (await data);
    this.#model.send({ ...request, kind, asker: this.#name }, undefined, bytes ? [bytes] : []);
  }

  #flush(kind) {
    if (this.#out.has(kind) || !this.#waiting.has(kind)) return;
    const word = this.#waiting.get(kind);
    this.#waiting.delete(kind);
    const request = word();
    if (!request) return;
    this.#out.add(kind);
    this.#send(kind, request);
  }

  // Unpacking takes a while, so messages queue to keep their order.
  #receive(message, data) {
    const unpacked = data && inflate(data);
    const isOurs = message.asker === this.#name;
    this.#inbox = this.#inbox
      .then(async () => this.#listener.handle(message, await unpacked, isOurs))
      .catch((error) => this.#listener.fail(error))
      .then(() => {
        if (!isOurs) return;
        this.#out.delete(message.kind);
        this.#flush(message.kind);
      });
  }
}
