import { type Clock, durationMs } from "@weir/sdk";

/** Milliseconds, or an ISO 8601 duration such as "PT5M". */
export type Duration = number | string;

export function toMs(duration: Duration): number {
  return typeof duration === "string" ? durationMs(duration) : duration;
}

interface Timer {
  at: number;
  /** Fires after every other timer of its instant. */
  last: boolean;
  fire(): void;
}

// Taken at load, so that a test's fake timers cannot stall the clock.
const { setImmediate } = globalThis;

/**
 * A clock that jumps to its next timer whenever all code is waiting, so a day passes in milliseconds and always
 * in the same order. It moves only during `run` or `advance`. It cannot see real I/O or real timers, such as
 * msw's `delay()`, and does not wait for them: to make a handler slow, call `sleep`.
 */
export class VirtualClock implements Clock {
  #now: number;
  /** The next to fire is at the end. */
  readonly #timers: Timer[] = [];
  #runs = 0;
  #stepQueued = false;

  /** `start` is an RFC 3339 timestamp or epoch milliseconds. */
  constructor(start: string | number = "2025-01-15T12:00:00Z") {
    this.#now = new Date(start).getTime();
    if (Number.isNaN(this.#now))
      throw new RangeError(`The clock cannot start at "${start}": it is not a time.`);
  }

  now = (): number => this.#now;

  sleep = (ms: number, signal?: AbortSignal): Promise<void> => this.#wait(ms, false, signal);

  /** Lets time pass until `work` settles. */
  async run<Result>(work: Promise<Result>): Promise<Result> {
    this.#runs += 1;
    this.#queueStep();
    try {
      return await work;
    } finally {
      this.#runs -= 1;
    }
  }

  /** Lets this much time pass, with all that falls due in it. */
  advance(duration: Duration): Promise<void> {
    return this.run(this.#wait(toMs(duration), true));
  }

  #wait(ms: number, last: boolean, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      if (signal?.aborted) return reject(signal.reason);
      const cancel = () => {
        this.#timers.splice(this.#timers.lastIndexOf(timer), 1);
        reject(signal?.reason);
      };
      const fire = () => {
        signal?.removeEventListener("abort", cancel);
        resolve();
      };
      const timer = { at: this.#now + (ms > 0 ? Math.ceil(ms) : 0), last, fire };
      signal?.addEventListener("abort", cancel, { once: true });
      const later = this.#timers.findLastIndex(({ at, last }) => at > timer.at || (at === timer.at && last));
      this.#timers.splice(later + 1, 0, timer);
      this.#queueStep();
    });
  }

  /** An immediate runs only when no promise is left to settle, which is what "all code is waiting" means. */
  #queueStep(): void {
    if (this.#stepQueued || this.#runs === 0) return;
    this.#stepQueued = true;
    setImmediate(() => {
      this.#stepQueued = false;
      const next = this.#timers.at(-1);
      if (this.#runs === 0 || !next || next.at === Number.POSITIVE_INFINITY) return;
      this.#timers.pop();
      this.#now = next.at;
      next.fire();
      this.#queueStep();
    });
  }
}
