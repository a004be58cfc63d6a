import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, StoreError } from "../errors.ts";
import { type Change, parseDocument } from "./transaction.ts";

/** Batches that wait on disk for their checkpoint. The file has no name, so even a crash leaves nothing behind. */
export class Spill {
  #file: number | undefined;
  readonly #sizes: number[] = [];

  add(batch: Change[]): void {
    const bytes = Buffer.from(JSON.stringify(batch.map(({ doc: _, ...rest }) => rest)));
    try {
      this.#file ??= openUnnamed();
      writeFileSync(this.#file, bytes);
    } catch (error) {
      throw new StoreError(
        `Cannot set documents aside in ${tmpdir()}: ${messageOf(error)}. Free some space, or set TMPDIR.`,
      );
    }
    this.#sizes.push(bytes.length);
  }

  *batches(): Generator<Change[]> {
    let position = 0;
    for (const size of this.#sizes) {
      if (this.#file === undefined) throw new Error("The spilled documents have been discarded.");
      const bytes = Buffer.allocUnsafe(size);
      position += readSync(this.#file, bytes, 0, size, position);
      const batch: Omit<Change, "doc">[] = JSON.parse(bytes.toString());
      yield batch.map((change) => ({ ...change, doc: parseDocument(change.json) }));
    }
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}

function openUnnamed(): number {
  const path = join(tmpdir(), `weir-${randomUUID()}`);
  const file = openSync(path, "wx+", 0o600);
  unlinkSync(path);
  return file;
}
