/** Runs a piece of work on request, never twice at once, and lets requests that come close together share a turn. */
export class Pump {
  #timer: NodeJS.Timeout | undefined;
  #current: Promise<void> = Promise.resolve();
  #begins: Promise<void> = Promise.resolve();
  #queued = false;
  #closed = false;

  /** After a failure, `work` never runs again. */
  constructor(
    private readonly work: () => Promise<void>,
    private readonly onFailure: (error: unknown) => void,
  ) {}

  soon(delayMs: number): void {
    if (!this.#closed) this.#timer ??= setTimeout(() => this.now().catch(() => {}), delayMs);
  }

  /** Resolves when the turn begins, and not when it ends, so that the caller can get the next one ready. */
  now(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#queued) return this.#begins;
    this.#queued = true;
    this.#begins = this.#current;
    this.#current = this.#current.then(() => {
      this.#queued = false;
      return this.work();
    });
    this.#current.catch(this.onFailure);
    return this.#begins;
  }

  /** Gives a last turn, and waits for it. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.now();
    await this.#current;
  }
}
