import { type Clock, HttpError, type KeyRange, type Log, type Tally, UnavailableError } from "@weir/sdk";
import { pageOf } from "./answer.ts";
import { isSageError, SageError } from "./errors.ts";
import type { CallOptions, Gateway } from "./gateway.ts";
import {
  and,
  atLeast,
  atMost,
  columns,
  type Filter,
  greaterThan,
  MAX_PAGE_SIZE,
  type Query,
  queryXml,
} from "./query.ts";
import type { RawRow, Rows } from "./rows.ts";
import { element } from "./xml.ts";

/** Each retry asks for a quarter as many rows, so the last asks for 7. */
const MAX_RETRIES = 4;
const MIN_PAGE_SIZE = 7;
const MAX_PATIENCE = 64;
const LEGAL_TAG = /^[A-Za-z_][\w.-]*$/;

export interface Read extends Pick<Query, "filter" | "orderBy" | "offset">, Omit<CallOptions, "shrinks"> {
  /** Fields that the read cannot do without. */
  fields: readonly string[];
  /** Fields to do without if Sage refuses them. */
  optional?: readonly string[];
  limit?: number;
}

export interface Page {
  rows: Rows;
  /** JSON answers carry no counts, so only a short page shows that no more follow. */
  full: boolean;
}

/** Queries one object, and learns what Sage will stand: which fields, and how many rows at a time. */
export class Table {
  /** Fields that `lookup` lists but `query` refuses. */
  readonly refused = new Set<string>();
  #pageSize = MAX_PAGE_SIZE;
  /** How many queries must succeed before larger pages are tried. It grows each time they fail. */
  #patience = 1;
  #successes = 0;
  #sums = true;

  constructor(
    readonly object: string,
    private readonly gateway: Gateway,
    private readonly context: { clock: Clock; log: Log },
  ) {}

  async page(read: Read): Promise<Page> {
    for (;;) {
      const usable = (fields: readonly string[] = []) => fields.filter((field) => !this.refused.has(field));
      const [optional, orderBy] = [usable(read.optional), usable(read.orderBy)];
      const select = (extra: string[]) =>
        this.#query({ ...read, orderBy, select: columns([...read.fields, ...extra]) });
      try {
        return await select(optional);
      } catch (error) {
        const named = isSageError(error, "bad-fields") ? error.fieldsAmong(optional) : [];
        const unusable = named.length > 0 ? named : await blameIllegalNames(error, optional, select);
        for (const field of unusable) this.refused.add(field);
        this.context.log.warn(
          `Sage will not return ${unusable.join(", ")} of ${this.object}. The rest is captured.`,
        );
      }
    }
  }

  /**
   * Pages in the order of `key`, which no concurrent write can shift. The next page is asked for before this one
   * is handed over.
   */
  async *pages(key: string, read: Read & { after?: string | number }): AsyncGenerator<RawRow[], void> {
    const start = (after: string | number | undefined) => {
      const filter = and(read.filter, greaterThan(key, after));
      const page = this.page({ ...read, filter, orderBy: [key] });
      // A failure is thrown when its page is asked for, if it ever is.
      page.catch(() => {});
      return page;
    };
    const asked = new Set([read.after?.toString()]);
    for (let pending: Promise<Page> | undefined = start(read.after); pending; ) {
      const page: Page = await pending;
      const last: string = String(page.rows.last?.[key] ?? "");
      if (page.rows.count > 0 && last === "") throw new Error(`A row of ${this.object} has no ${key}.`);
      if (asked.has(last)) throw new Error(`Paging of ${this.object} by ${key} does not advance.`);
      asked.add(last);
      pending = page.full ? start(last) : undefined;
      // Lets that request reach the network before the work on this page fills the event loop.
      if (pending) await this.context.clock.sleep(0, read.signal);
      if (page.rows.count > 0) yield page.rows.all();
    }
  }

  /** For an object with no key. A write in the meantime can make it skip a row. */
  async *pagesByOffset(read: Read): AsyncGenerator<RawRow[], void> {
    let previous = "";
    for (let offset = 0, full = true; full; ) {
      const page = await this.page({ ...read, offset });
      const rows = page.rows.all();
      const text = page.full ? JSON.stringify(rows) : undefined;
      if (text === previous) throw new Error(`Paging of ${this.object} by offset does not advance.`);
      [offset, full, previous] = [offset + rows.length, page.full, text ?? ""];
      if (rows.length > 0) yield rows;
    }
  }

  /** Counts the rows in a range of keys, and sums the keys where `summed` and Sage allow. */
  async tally(
    key: string,
    range: Partial<KeyRange>,
    options: { summed: boolean; signal: AbortSignal },
  ): Promise<Tally> {
    const summed = options.summed && this.#sums;
    const select = [element("count", key), ...(summed ? [element("sum", key)] : [])];
    const page = await this.#query({ select, filter: within(key, range), signal: options.signal }).catch(
      (error) => {
        if (!summed || !(error instanceof SageError)) throw error;
      },
    );
    if (!page) {
      this.#sums = false;
      return this.tally(key, range, options);
    }
    // Only the count's column name is certain.
    const values = Object.entries(page.rows.last ?? { COUNT: 0 });
    const column = (isCount: boolean) =>
      Number(values.find(([name]) => /^count\b/i.test(name) === isCount)?.[1]);
    if (!Number.isInteger(column(true))) throw new Error(`Sage's count of ${this.object} is not a number.`);
    return { count: column(true), sum: column(false) || undefined };
  }

  async #query(query: Pick<Query, "select"> & Omit<Read, "fields">): Promise<Page> {
    const { limit = MAX_PAGE_SIZE, signal, backfill } = query;
    let size = this.#pageSize;
    for (let retries = 0; ; retries++) {
      const pageSize = Math.min(size, limit);
      try {
        const call = queryXml({ ...query, object: this.object, pageSize });
        const rows = await this.gateway.call(call, pageOf, { signal, backfill, shrinks: true });
        if (limit > 1) this.#succeededAt(size);
        return { rows, full: rows.count >= pageSize };
      } catch (error) {
        if (isSageError(error, "denied", "unknown-object")) {
          throw new UnavailableError(
            `This user may not query ${this.object}, or the company lacks it. ${error.message}`,
          );
        }
        if (!askedTooMuch(error) || retries === MAX_RETRIES) throw error;
        size = Math.max(Math.floor(size / 4), MIN_PAGE_SIZE);
        await this.context.clock.sleep(1000 * 2 ** retries, signal);
      }
    }
  }

  #succeededAt(size: number): void {
    if (size < this.#pageSize) {
      [this.#pageSize, this.#successes] = [size, 0];
      this.#patience = Math.min(this.#patience * 2, MAX_PATIENCE);
    } else if (size === MAX_PAGE_SIZE) {
      this.#patience = 1;
    } else if (++this.#successes >= this.#patience) {
      [this.#pageSize, this.#successes] = [Math.min(size * 4, MAX_PAGE_SIZE), 0];
    }
  }
}

export function within(key: string, { first, last }: Partial<KeyRange>): Filter {
  return and(atLeast(key, first), atMost(key, last));
}

function askedTooMuch(error: unknown): boolean {
  return (
    isSageError(error, "processing") ||
    (error instanceof HttpError && ["timeout", "too-large"].includes(error.kind))
  );
}

/**
 * Selecting a field like `DEPT#` may fail with an error that does not name it. Returns such fields if the query
 * works without them and then fails with them again, and otherwise throws `error`.
 */
async function blameIllegalNames(
  error: unknown,
  optional: string[],
  select: (fields: string[]) => Promise<Page>,
) {
  const illegal = optional.filter((field) => !LEGAL_TAG.test(field));
  const mayBeTheirs = (failure: unknown) =>
    failure instanceof SageError || (failure instanceof HttpError && failure.status === 200);
  if (illegal.length === 0 || !mayBeTheirs(error)) throw error;
  await select(optional.filter((field) => LEGAL_TAG.test(field)));
  if (await select(optional).then(() => false, mayBeTheirs)) return illegal;
  throw error;
}
