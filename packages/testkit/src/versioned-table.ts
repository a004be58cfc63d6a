import type { Clock } from "@weir/sdk";

/** How far a source runs behind its own writes. Both are usually 0, and together never exceed `maxLag`. */
export interface Lag {
  /** Ask in a mutation: how long until its write can be read? */
  writeDelayMs(): number;
  /** Ask in a handler: how old is the data that this read sees? */
  stalenessMs(): number;
}

/** A simulator's table, whose writes may become visible late and whose reads may be stale. */
export class VersionedTable<Row, Key = unknown> {
  readonly #versions = new Map<Key, { visibleAt: number; row: Row | undefined }[]>();

  /** Without `lag`, as in a sandbox, it is an ordinary table. */
  constructor(
    private readonly world: { clock: Pick<Clock, "now">; lag?: Lag },
    private readonly keyOf: (row: Row) => Key,
  ) {}

  /** Inserts or replaces a row. Pass a new object, since older versions are kept. */
  put(row: Row): void {
    this.#write(this.keyOf(row), row);
  }

  /** Does nothing if given undefined, as `random.pick` returns for an empty table. */
  delete(row: Row | undefined): void {
    if (row !== undefined) this.#write(this.keyOf(row), undefined);
  }

  /** The truth: every row as last written, in order of insertion. */
  rows(): Row[] {
    return this.#asOf(Number.POSITIVE_INFINITY);
  }

  /** The rows that a request sees. Call it once per request. */
  read(): Row[] {
    const { clock, lag } = this.world;
    return this.#asOf(clock.now() - (lag?.stalenessMs() ?? 0));
  }

  #write(key: Key, row: Row | undefined): void {
    const { clock, lag } = this.world;
    const earlier = (lag && this.#versions.get(key)) ?? [];
    this.#versions.set(key, [...earlier, { visibleAt: clock.now() + (lag?.writeDelayMs() ?? 0), row }]);
  }

  #asOf(time: number): Row[] {
    return [...this.#versions.values()]
      .map((versions) => versions.findLast(({ visibleAt }) => visibleAt <= time)?.row)
      .filter((row) => row !== undefined);
  }
}
