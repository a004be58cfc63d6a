import * as z from "zod";
import { MAX_IN_VALUES, oneOf } from "../api/query.ts";
import type { Field } from "../api/replies.ts";
import type { RawRow } from "../api/rows.ts";
import type { Read, Table } from "../api/table.ts";
import type { Company } from "../company.ts";
import type { ObjectSpec } from "../objects.ts";
import type { Dates } from "../preferences.ts";
import type { Doc } from "../rows/convert.ts";
import type { Stamp } from "../rows/shape.ts";

export type Key = string | number;

/** All that the readers of an incremental object need. */
export interface Source {
  company: Company;
  spec: ObjectSpec;
  records: Records;
  dates: Dates;
  modified: Stamp;
  created: Stamp | undefined;
}

interface RecordsOptions {
  table: Table;
  key: Field;
  /** Every field to capture. */
  ids: string[];
  modified: Stamp | undefined;
  convert(rows: RawRow[]): Doc[];
  /** Members to add to each tombstone. */
  extra: Doc | undefined;
}

type Selection = Pick<Read, "filter" | "signal" | "backfill">;

/** The rows of an object that has a key. */
export class Records {
  readonly table: Table;
  readonly key: string;
  readonly hasIntegerKey: boolean;
  readonly keySchema: z.ZodType<Key>;

  constructor(private readonly options: RecordsOptions) {
    this.table = options.table;
    this.key = options.key.id;
    this.hasIntegerKey = options.key.type === "INTEGER";
    this.keySchema = this.hasIntegerKey ? z.int() : z.union([z.string(), z.int()]);
  }

  /** Whole rows, in key order. */
  async *read(selection: Selection & { after?: Key }): AsyncGenerator<{ docs: Doc[]; last: Key }, void> {
    const { ids, convert } = this.options;
    const read = { ...selection, fields: [this.key], optional: ids.filter((id) => id !== this.key) };
    for await (const rows of this.table.pages(this.key, read)) {
      yield { last: this.keyOf(rows.at(-1)), docs: convert(rows) };
    }
  }

  async *keys(selection: Selection): AsyncGenerator<Key[], void> {
    for await (const rows of this.table.pages(this.key, { ...selection, fields: [this.key] })) {
      yield rows.map((row) => this.keyOf(row));
    }
  }

  /** Asks Sage for these keys, and returns those that it does not have. */
  async gone(keys: readonly Key[], signal: AbortSignal): Promise<Set<Key>> {
    const gone = new Set(keys);
    for (let start = 0; start < keys.length; start += MAX_IN_VALUES) {
      const filter = oneOf(this.key, keys.slice(start, start + MAX_IN_VALUES));
      for await (const found of this.keys({ filter, signal })) for (const key of found) gone.delete(key);
    }
    return gone;
  }

  keyOf(row: Doc | undefined): Key {
    const value = row?.[this.key];
    return this.hasIntegerKey ? Number(value) : String(value);
  }

  /** It carries a stamp as Estuary's do, since the schema of a collection made there may require one. */
  tombstone(key: Key, deletedAt: string): Doc {
    const { modified, extra } = this.options;
    return { [this.key]: key, ...(modified?.type === "TIMESTAMP" && { [modified.id]: deletedAt }), ...extra };
  }
}
