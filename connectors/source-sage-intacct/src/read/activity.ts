const MAX_REMEMBERED = 50_000;

/** What this run has seen happen to one object. Its lines look here to learn whether any of them may have vanished. */
export class Activity {
  /** Rises with each event that had not been seen before. */
  events = 0;
  /** For lines: their own events and their parents', when they were last counted. */
  eventsWhenCounted = 0;
  /** When the latest complete read of its changes began. */
  readAt = Number.NEGATIVE_INFINITY;
  backfilling = false;
  /** Events have been forgotten, so one that looks new may not be. */
  forgetful = false;
  readonly #seen = new Set<string>();

  /** Returns true if the event is new. */
  note(event: string): boolean {
    if (this.#seen.has(event)) return false;
    if (this.#seen.size >= MAX_REMEMBERED) {
      this.#seen.clear();
      this.forgetful = true;
    }
    this.#seen.add(event);
    this.events += 1;
    return true;
  }
}
