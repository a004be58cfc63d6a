import { encodeStateKey, type StateUpdate } from "@weir/protocol";
import type { ResolvedBinding } from "../model.ts";
import type { Entry } from "./scratch.ts";

/** About 100,000 UUIDs. The notes travel in the state, which must fit one message. */
const MAX_NOTE_BYTES = 4 * 1024 * 1024;

/**
 * Tells a connector built on Weir which rows were repaired. Its key ledger would otherwise not know to delete a
 * row that a repair added, and would drop as a repeat a row that went back to what it last sent.
 */
export class RepairNotes {
  #bytes = 0;

  constructor(
    private readonly bindings: readonly ResolvedBinding[],
    /** The indexes of the bindings that report progress. No other connector's state may be touched. */
    private readonly onWeir: ReadonlySet<number>,
  ) {}

  /** Patches on the state, to be committed with these repairs. Each key maps to whether the row now exists. */
  updatesFor(repairs: Entry[]): StateUpdate[] {
    const noted = repairs.filter(({ key, binding }) => this.onWeir.has(binding) && this.#admits(key));
    return this.bindings.flatMap(({ resourcePath, backfill }, index) => {
      const own = noted.filter(({ binding }) => binding === index);
      if (own.length === 0) return [];
      const repaired = Object.fromEntries(own.map(({ key, json }) => [key, json !== null]));
      const updated = { bindingStateV1: { [encodeStateKey(resourcePath, backfill)]: { repaired } } };
      return [{ updated, mergePatch: true }];
    });
  }

  #admits(key: string): boolean {
    // A very long key is stored as its digest, which would mean nothing to the connector.
    if (!key.startsWith("[")) return false;
    this.#bytes += key.length;
    return this.#bytes <= MAX_NOTE_BYTES;
  }
}
