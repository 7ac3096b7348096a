// The line to the kernel. Of each kind of request one is out at a time, and it is worded only when it leaves,
// so whatever went stale in between is never asked.

class Line {
  constructor(model) {
    this.model = model;
    this.name = Math.random().toString(36).slice(2, 10);
    this.out = new Set();
    this.waiting = new Map();
  }

  // `word` returns the request, or null if there is nothing left to ask.
  ask(kind, word) {
    this.waiting.set(kind, word);
    this.flush(kind);
  }

  // For a request that must not be dropped.
  tell(kind, request) {
    this.model.send({ ...request, kind, asker: this.name });
  }

  isOurs(message) {
    return message.asker === this.name;
  }

  answered(kind) {
    this.out.delete(kind);
    this.flush(kind);
  }

  flush(kind) {
    if (this.out.has(kind) || !this.waiting.has(kind)) return;
    const request = this.waiting.get(kind)();
    this.waiting.delete(kind);
    if (!request) return;
    this.out.add(kind);
    this.tell(kind, request);
  }
}
