/** Runs a piece of work on request, never twice at once, and lets requests that come close together share a turn. */
export class Pump {
  #timer: NodeJS.Timeout | undefined;
  #current: Promise<void> = Promise.resolve();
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

  /** Settles when the turn has ended. */
  now(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#queued) return this.#current;
    this.#queued = true;
    this.#current = this.#current.then(() => {
      this.#queued = false;
      return this.work();
    });
    this.#current.catch(this.onFailure);
    return this.#current;
  }

  /** Gives a last turn, and waits for it. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.now();
  }
}
