import { AUDIT } from "../company/audit.ts";
import type { Company } from "../company/company.ts";
import type { Row } from "../company/schema.ts";
import type { Quirks } from "../quirks.ts";
import { checkFields, checkPermission, hasIllegalName, tableNamed, visibility } from "./access.ts";
import { type Column, columnOf } from "./columns.ts";
import { processingError } from "./errors.ts";
import { comparisons, compileFilter } from "./filter.ts";
import type { Query } from "./parse-query.ts";
import { findAll, findFirst } from "./plan.ts";
import { leaves, tag } from "./xml.ts";

type Cell = string | undefined;

export interface Page {
  names: string[];
  rows: Cell[][];
  /** Counts all matches, which only an XML answer needs. */
  total(): number;
}

function aggregate(name: string, column: Column, group: readonly Row[]): Cell {
  const rows = group.filter((row) => column.value(row) !== undefined);
  if (name === "count") return `${rows.length}`;
  if (rows.length === 0) return undefined;
  if (name === "sum" || name === "avg") {
    const sum = rows.reduce((total, row) => total + Number(column.show(row)), 0);
    return `${Number((name === "sum" ? sum : sum / rows.length).toFixed(10))}`;
  }
  const below = (a: Row, b: Row) => (column.value(a) ?? 0) < (column.value(b) ?? 0);
  return column.show(rows.reduce((best, row) => (below(row, best) === (name === "min") ? row : best)));
}

/** With nothing to group by, there is one group even of no rows. */
function groupsOf(rows: Row[], columns: readonly Column[]): Row[][] {
  if (columns.length === 0) return [rows];
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const key = JSON.stringify(columns.map((column) => column.value(row)));
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(row);
  }
  return [...groups.values()];
}

export function runQuery(company: Company, query: Query, entity: string): Page {
  const { quirks } = company;
  const table = tableNamed(company, query.object);
  checkPermission(company, query.object);
  const columns = new Map(
    checkFields(company, table.type, query).map((field) => [field.id, columnOf(company, table.type, field)]),
  );
  const column = (id: string) => columns.get(id) as Column;
  if (query.offset > quirks.maxOffset) throw processingError();

  const visible = visibility(company, query, entity);
  const { matches, within } = compileFilter(query.filter, column, query.caseinsensitive);
  const filter = { within, matches: (row: Row) => visible(row) && matches(row) };
  const indexes = comparisons(query.filter).flatMap(({ field }) => column(field).index ?? []);
  const orders = query.orderby.map(({ field, descending }) => ({ column: column(field), descending }));
  const selected = query.fields
    .map(column)
    .filter((each) => quirks.illegalNames !== "omitted" || !hasIllegalName(each));
  const names = selected.map(({ id }) => id);
  const end = query.offset + query.pagesize;
  table.seek(company.clock.now() - company.staleMs);

  if (query.aggregates.length === 0) {
    const cap = query.object === AUDIT ? quirks.auditRowCap : Infinity;
    const found = findFirst(table, filter, { indexes, orders, limit: Math.min(end, cap) }, quirks);
    const rows = found.slice(query.offset).map((row) => selected.map((each) => each.show(row)));
    return { names, rows, total: () => Math.min(cap, findAll(table, filter, indexes).length) };
  }

  const found =
    selected.length > 0
      ? findFirst(table, filter, { indexes, orders, limit: Infinity }, quirks)
      : findAll(table, filter, indexes);
  const groups = groupsOf(found, selected);
  const labels = query.aggregates.map(({ name, field }) =>
    name === "count" || quirks.aggregateNames === "prefixed" ? `${name.toUpperCase()}.${field}` : field,
  );
  const rows = groups
    .slice(query.offset, end)
    .map((group) => [
      ...selected.map((each) => group[0] && each.show(group[0])),
      ...query.aggregates.map(({ name, field }) => aggregate(name, column(field), group)),
    ]);
  return { names: [...names, ...labels], rows, total: () => groups.length };
}

export function pageAsJson({ names, rows }: Page, quirks: Quirks): string {
  const empty = { null: "null", empty: '""', absent: undefined }[quirks.emptyJsonValue];
  const labels = names.map((name) => `${JSON.stringify(name)}:`);
  const objects = rows.map((cells) => {
    const members: string[] = [];
    cells.forEach((cell, position) => {
      const value = cell ? JSON.stringify(cell) : cell === "" ? '""' : empty;
      if (value) members.push(labels[position] + value);
    });
    return `{${members.join(",")}}`;
  });
  return `[${objects.join(",")}]`;
}

export function pageAsXml({ names, rows, total }: Page, { object, offset }: Query, quirks: Quirks): string {
  const [totalcount, count] = [total(), rows.length];
  const numremaining = Math.max(0, totalcount - offset - count);
  const markup = rows.map((cells) =>
    tag(object, names.map((name, at) => leaves({ [name]: cells[at] })).join("")),
  );
  const data = tag("data", markup.join(""), { listtype: object, totalcount, offset, count, numremaining });
  return count === 0 && quirks.selfClosesEmptyData ? data.replace("></data>", "/>") : data;
}
