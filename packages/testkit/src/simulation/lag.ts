import type { Lag } from "../versioned-table.ts";

/** The lag that the scenario dictates, with a record of the stale reads that the simulator really served. */
export class ScriptedLag implements Lag {
  /** Set for the length of a mutation. */
  delayMs = 0;
  /** Set before each request. */
  staleMs = 0;
  /** The delay that the simulator took up in the latest step. */
  takenDelayMs = 0;
  readonly staleReads: { at: number; asOf: number }[] = [];

  constructor(private readonly now: () => number) {}

  writeDelayMs = (): number => {
    this.takenDelayMs = this.delayMs;
    return this.delayMs;
  };

  stalenessMs = (): number => {
    if (this.staleMs > 0) this.staleReads.push({ at: this.now(), asOf: this.now() - this.staleMs });
    return this.staleMs;
  };
}
