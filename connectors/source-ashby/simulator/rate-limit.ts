import type { Switches } from "./switches.ts";

const WINDOW_MS = 60_000;

/** A quota of requests per minute. */
export class RateLimit {
  #resetAt = 0;
  #used = 0;

  constructor(
    private readonly perMinute: number,
    private readonly switches: Switches,
  ) {}

  /** Counts a request, and gives the headers for its answer. With no limit, there are none. */
  take(now: number): { allowed: boolean; headers: Record<string, string> } {
    if (this.perMinute === Number.POSITIVE_INFINITY) return { allowed: true, headers: {} };
    if (now >= this.#resetAt) [this.#resetAt, this.#used] = [now + WINDOW_MS, 0];
    const allowed = ++this.#used <= this.perMinute;
    const seconds = Math.ceil((this.#resetAt - now) / 1000);
    const resets = {
      "epoch-seconds": Math.ceil(this.#resetAt / 1000),
      seconds,
      "epoch-ms": this.#resetAt,
      absent: 0,
    };
    const reset = resets[this.switches.rateLimitReset];
    const headers: Record<string, string> = {
      "x-ratelimit-limit": String(this.perMinute),
      "x-ratelimit-remaining": String(Math.max(this.perMinute - this.#used, 0)),
    };
    if (reset) headers["x-ratelimit-reset"] = String(reset);
    if (!allowed && this.switches.retryAfter) headers["retry-after"] = String(seconds);
    return { allowed, headers };
  }

  /** As when another program shares the key. */
  exhaust(now: number): void {
    [this.#resetAt, this.#used] = [now + WINDOW_MS, this.perMinute];
  }
}
