import type { ObjectType, Row } from "./schema.ts";

export type Indexed = "id" | "created" | "modified" | "header";
/** Where an index puts rows that have no value. */
export const NULL = -Infinity;

/** No read is staler than this, so older changes need not be undoable. */
const HISTORY_MS = 3 * 3_600_000;

interface Change {
  id: number;
  before: Row | undefined;
  after: Row | undefined;
  visibleAt: number;
}

/** The first position at which `reached` holds, in a list where it holds from some point on. */
export function search<Item>(items: readonly Item[], reached: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const orderBy = (by: Indexed) => (a: Row, b: Row) =>
  a[by] === b[by] ? a.id - b.id : (a[by] ?? NULL) - (b[by] ?? NULL);

/** The rows of one object, with sorted indexes, as they were visible at any recent moment. */
export class Table {
  readonly type: ObjectType;
  lastId = 0;
  readonly #byId: Row[] = [];
  readonly #indexes = new Map<Indexed, Row[]>([["id", this.#byId]]);
  /** In the order they become visible. The first `#applied` of them are in the indexes. */
  readonly #changes: Change[] = [];
  #applied = 0;

  constructor(type: ObjectType) {
    this.type = { ...type, fields: [...type.fields] };
  }

  /** Winds the table to what a reader sees at that time. At Infinity it holds the truth. */
  seek(timeMs: number): this {
    const target = search(this.#changes, (change) => change.visibleAt > timeMs);
    for (const { before, after } of this.#changes.slice(this.#applied, target)) this.#swap(before, after);
    for (const { before, after } of this.#changes.slice(target, this.#applied).reverse())
      this.#swap(after, before);
    this.#applied = target;
    return this;
  }

  sorted(by: Indexed): readonly Row[] {
    const index = this.#indexes.get(by) ?? this.#byId.toSorted(orderBy(by));
    this.#indexes.set(by, index);
    return index;
  }

  /** The true rows in which `by` has this value. */
  find(by: Indexed, value: number): Row[] {
    const index = this.seek(Infinity).sorted(by);
    return index.slice(
      search(index, (row) => (row[by] ?? NULL) >= value),
      search(index, (row) => (row[by] ?? NULL) > value),
    );
  }

  /** Replaces or removes a row. Readers see it `lagMs` later, and never before the row's earlier changes. */
  write(id: number, after: Row | undefined, nowMs: number, lagMs: number): void {
    const [before] = this.find("id", id);
    this.seek(nowMs);
    const earlier = this.#changes.slice(this.#applied).findLast((change) => change.id === id);
    const visibleAt = Math.max(nowMs + lagMs, earlier?.visibleAt ?? 0);
    const position = search(this.#changes, (change) => change.visibleAt > visibleAt);
    this.#changes.splice(position, 0, { id, before, after, visibleAt });
    const expired = search(this.#changes, (change) => change.visibleAt > nowMs - HISTORY_MS);
    this.#changes.splice(0, expired);
    this.#applied -= expired;
  }

  /** Adds rows that have always been visible. Their ids must ascend from `lastId`. */
  load(rows: readonly Row[]): void {
    this.seek(Infinity);
    for (const row of rows) this.#byId.push(row);
    this.#indexes.clear();
    this.#indexes.set("id", this.#byId);
  }

  #swap(removed: Row | undefined, added: Row | undefined): void {
    for (const [by, index] of this.#indexes) {
      const compare = orderBy(by);
      const positionOf = (row: Row) => search(index, (other) => compare(other, row) >= 0);
      if (removed) index.splice(positionOf(removed), 1);
      if (added) index.splice(positionOf(added), 0, added);
    }
  }
}
