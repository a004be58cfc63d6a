import { isJsonObject, type Json, type JsonObject, stringifyJson } from "@weir/protocol";
import type { ConnectorMemo } from "../connector/define.ts";
import type { Host } from "../host.ts";

/** The only writer of a run's stdout. A checkpoint covers every earlier document, so each block is written whole. */
export class Output {
  checkpoints = 0;
  readonly memo: ConnectorMemo;
  #memoChanges: JsonObject | undefined;

  constructor(
    private readonly host: Pick<Host, "write">,
    savedMemo?: Json,
  ) {
    const values = new Map(Object.entries(isJsonObject(savedMemo) ? savedMemo : {}));
    this.memo = {
      get(name) {
        const value = values.get(name);
        return typeof value === "string" || typeof value === "number" ? value : undefined;
      },
      set: (name, value) => {
        if (values.get(name) === value) return;
        values.set(name, value);
        this.#memoChanges = { ...this.#memoChanges, [name]: value ?? null };
      },
    };
  }

  /** Writes `lines`, then the checkpoint that commits them with `patch`. */
  commit(lines: string, patch: JsonObject): Promise<void> {
    const updated = { ...patch, memo: this.#memoChanges };
    this.#memoChanges = undefined;
    this.checkpoints += 1;
    return this.host.write(
      `${lines}${stringifyJson({ checkpoint: { state: { updated, mergePatch: true } } })}\n`,
    );
  }

  /** Saves memo changes that no checkpoint has carried yet. */
  async flush(): Promise<void> {
    if (this.#memoChanges) await this.commit("", {});
  }
}
