import { isJsonObject, type JsonObject, MAX_MESSAGE_BYTES, stringifyJson } from "@weir/protocol";
import type { Row } from "../connector/resource.ts";
import { ContractError } from "../errors.ts";
import type { KeyId } from "../ledger/key-id.ts";
import { type Ledger, MAX_STATE_BYTES } from "../ledger/ledger.ts";
import type { Batch } from "./fetch.ts";
import type { Progress } from "./progress.ts";
import type { BindingState } from "./state.ts";

/** A backfill this small is remembered, so that the first poll does not repeat it. A large one skips the hashing. */
const BACKFILL_ROWS_REMEMBERED = 2_000;
const MAX_DOCUMENT_BYTES = MAX_MESSAGE_BYTES - 1024;

export type Rows = Pick<Batch<Row, never>, "docs" | "groups" | "deletes">;

export interface WriteOptions {
  /** "changed" drops rows that are identical to what was last sent. */
  send: "all" | "changed";
  /** Rows to leave out. */
  skip?(id: KeyId): boolean;
  /** A merge patch on the binding's state, committed with the rows. */
  patch?: JsonObject;
}

interface Encoded {
  id: KeyId;
  json: string;
  group?: string;
}

/** Turns a binding's rows into output, and keeps its ledger in step with what was written. */
export class Writer {
  /** Told of every key that is read or deleted, whether or not anything is sent. */
  readonly watchers = new Set<(id: KeyId) => void>();
  readonly #prefix: string;

  constructor(
    index: number,
    readonly ledger: Ledger,
    private readonly state: BindingState,
    private readonly progress: Progress,
  ) {
    this.#prefix = `{"captured":{"binding":${index},"doc":`;
  }

  write(rows: Rows, { send, skip, patch }: WriteOptions): Promise<void> {
    // All that can throw comes first: a ledger that ran ahead of the output would suppress unsent rows.
    const docs = this.#encodeDocs(rows, skip);
    const tombstones = (rows.deletes ?? []).map((key) => this.#encode(tombstoneFor(key)));
    const { ledger, progress } = this;
    let lines = "";
    for (const { id, json, group } of docs) {
      const remember =
        send === "changed" || ledger.keeps === "rows" || ledger.recentSize < BACKFILL_ROWS_REMEMBERED;
      const changed = ledger.put(id, remember ? ledger.digest(json) : undefined, group);
      if (!changed && send === "changed") continue;
      lines += `${this.#prefix}${json}}}\n`;
      progress.documents += 1;
    }
    for (const { id, json } of tombstones) {
      if (!ledger.remove(id)) continue;
      lines += `${this.#prefix}${json}}}\n`;
      progress.deletes += 1;
    }
    for (const watcher of this.watchers) for (const { id } of [...docs, ...tombstones]) watcher(id);
    if (ledger.overflowed) progress.notice("ledger", LEDGER_FULL);
    const written = this.state.commit(patch, { lines, ledger: ledger.takeChanges() });
    progress.report();
    return written;
  }

  #encodeDocs({ docs = [], groups = [] }: Rows, skip: WriteOptions["skip"]): Encoded[] {
    if (groups.length > 0 && this.ledger.keeps === "nothing") {
      throw new ContractError(
        "A batch has groups, but the resource has no keyScan to remember them by. Add one.",
      );
    }
    const encoded: Encoded[] = [];
    for (const group of [{ id: undefined, docs }, ...groups]) {
      for (const doc of group.docs) {
        if (!skip?.(this.ledger.codec.idOf(doc))) encoded.push(this.#encode(doc, group.id));
      }
    }
    return encoded;
  }

  #encode(doc: Row, group?: string): Encoded {
    const id = this.ledger.codec.idOf(doc);
    const json = stringifyJson(doc);
    if (json.length * 3 > MAX_DOCUMENT_BYTES && Buffer.byteLength(json) > MAX_DOCUMENT_BYTES) {
      const key = stringifyJson(this.ledger.codec.keyOf(id));
      throw new Error(`Row ${key} is over the limit of 64 MiB for a document. Shrink it at the source.`);
    }
    return { id, json, group };
  }
}

const LEDGER_FULL =
  `The connector's state has reached its cap of ${MAX_STATE_BYTES / 2 ** 20} MiB, so deletes of newer rows ` +
  "cannot be inferred. Move some bindings to a capture of their own.";

function tombstoneFor(key: Row): Row {
  return { ...key, _meta: { ...(isJsonObject(key._meta) && key._meta), op: "d" } };
}
