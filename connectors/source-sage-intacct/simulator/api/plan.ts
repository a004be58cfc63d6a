import type { Row } from "../company/schema.ts";
import { type Indexed, NULL, search, type Table } from "../company/table.ts";
import type { Quirks } from "../quirks.ts";
import type { Column } from "./columns.ts";
import type { Filter } from "./filter.ts";

export interface Order {
  column: Column;
  descending: boolean;
}

/** The stretches of one index that can hold a match: disjoint, in order, each end excluded. */
interface Scan {
  rows: readonly Row[];
  spans: [start: number, end: number][];
  size: number;
}

function scanOf(table: Table, filter: Filter, by: Indexed): Scan {
  const rows = table.sorted(by);
  const spans: Scan["spans"] = [];
  let [reached, size] = [0, 0];
  for (const [low, high] of filter.within(by).toSorted((a, b) => a[0] - b[0])) {
    const start = Math.max(
      reached,
      search(rows, (row) => (row[by] ?? NULL) >= low),
    );
    reached = Math.max(
      start,
      search(rows, (row) => (row[by] ?? NULL) > high),
    );
    spans.push([start, reached]);
    size += reached - start;
  }
  return { rows, spans, size };
}

function collect({ rows, spans }: Scan, filter: Filter, limit: number, backwards = false): Row[] {
  const found: Row[] = [];
  for (const [start, end] of backwards ? spans.toReversed() : spans) {
    for (let step = 0; step < end - start && found.length < limit; step++) {
      const row = rows[backwards ? end - 1 - step : start + step];
      if (row && filter.matches(row)) found.push(row);
    }
  }
  return found;
}

function comparator(orders: readonly Order[], quirks: Quirks) {
  const nullSign = quirks.nullsSort === "last" ? 1 : -1;
  return (a: Row, b: Row) => {
    for (const { column, descending } of orders) {
      const [left, right] = [column.value(a), column.value(b)];
      if (left === right) continue;
      const sign = left === undefined ? nullSign : right === undefined ? -nullSign : left < right ? -1 : 1;
      return descending ? -sign : sign;
    }
    return quirks.ties === "oldest-first" ? a.id - b.id : b.id - a.id;
  };
}

/** The index that already has the rows in the order asked for, if one does. */
function orderingIndex(filter: Filter, [first, second]: readonly Order[]): Indexed | undefined {
  const by = first?.column.index;
  if (!by || by === "id") return by;
  const tiesByKey = second?.column.index === "id" && second.descending === first.descending;
  return tiesByKey && filter.within(by).every(([low]) => low !== NULL) ? by : undefined;
}

/** The matching rows, in no particular order, from whichever of the indexes has the fewest to look at. */
export function findAll(table: Table, filter: Filter, indexes: readonly Indexed[]): Row[] {
  return collect(narrowest(table, filter, indexes), filter, Infinity);
}

function narrowest(table: Table, filter: Filter, indexes: readonly Indexed[]): Scan {
  return [...new Set<Indexed>(["id", ...indexes])]
    .map((by) => scanOf(table, filter, by))
    .reduce((best, scan) => (scan.size < best.size ? scan : best));
}

/** The first `limit` matches in order. A page of a large table costs about its own size. */
export function findFirst(
  table: Table,
  filter: Filter,
  { indexes, orders, limit }: { indexes: readonly Indexed[]; orders: readonly Order[]; limit: number },
  quirks: Quirks,
): Row[] {
  const narrow = narrowest(table, filter, indexes);
  const by = orderingIndex(filter, orders);
  const ordered = by && scanOf(table, filter, by);
  if (ordered && (ordered.size <= narrow.size || narrow.size > 4 * limit)) {
    return collect(ordered, filter, limit, orders[0]?.descending);
  }
  return collect(narrow, filter, Infinity).sort(comparator(orders, quirks)).slice(0, limit);
}
