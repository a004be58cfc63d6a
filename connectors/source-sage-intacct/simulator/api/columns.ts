import { AUDIT, MODE_WORDS } from "../company/audit.ts";
import type { Company } from "../company/company.ts";
import type { Field, ObjectType, Row } from "../company/schema.ts";
import type { Indexed } from "../company/table.ts";
import {
  DAY_SECONDS,
  formatDate,
  formatTimestamp,
  isoWall,
  offsetAt,
  parseWall,
  toInstant,
} from "../time.ts";

export type Comparable = number | string;

/** How one field is shown, and how it is compared in filters and sorting. */
export interface Column {
  id: string;
  show(row: Row): string | undefined;
  /** Undefined is SQL's null, which an empty string also is. */
  value(row: Row): Comparable | undefined;
  /** What a filter's text stands for. NaN if it is not of the field's type. */
  literal(text: string): Comparable;
  /** The index that is sorted by `value`. */
  index?: Indexed;
  /** It shows one of the row's `values`, as it stands. */
  stored?: boolean;
}

const NUMERIC_TYPES = new Set(["INTEGER", "DECIMAL", "CURRENCY", "PERCENT"]);
const parseNumber = (text: string) => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : Number.NaN);
const parseDate = (text: string) => Math.floor(parseWall(text) / DAY_SECONDS);
const asText = (text: string) => text;

function shownColumn(id: string, show: Column["show"], literal: Column["literal"]): Column {
  const value = (row: Row) => {
    const text = show(row);
    return text ? literal(text) : undefined;
  };
  return { id, show, literal, value };
}

function keyColumn({ quirks }: Company, type: ObjectType, field: Field): Column {
  if (type.name === "GLDETAIL" && quirks.compositeKeys) {
    return shownColumn(field.id, (row) => `${row.header}-${row.id}-ACCRUAL`, asText);
  }
  const show = (row: Row) => `${row.id}`;
  if (field.type === "TEXT" && quirks.textKeys === "compare-as-text")
    return shownColumn(field.id, show, asText);
  return { id: field.id, show, value: (row) => row.id, literal: parseNumber, index: "id" };
}

function stampColumn(
  { quirks }: Company,
  type: ObjectType,
  field: Field,
  role: "created" | "modified",
): Column {
  const zone = type.name === AUDIT ? quirks.auditZone : quirks[`${role}Zone`];
  const iso = type.custom && quirks.customStamps === "iso";
  const show = ({ [role]: instant }: Row) => {
    if (instant === undefined) return undefined;
    if (iso) return `${isoWall(instant)}Z`;
    const wall = instant + offsetAt(instant, zone, quirks);
    const bare = field.type === "DATE" || (quirks.bareMidnight && wall % DAY_SECONDS === 0);
    return bare ? formatDate(wall) : formatTimestamp(wall);
  };
  if (field.type === "DATE") return shownColumn(field.id, show, parseDate);
  const filterZone = quirks.filterZone === "output" ? (iso ? "utc" : zone) : quirks.filterZone;
  const literal = (text: string) => {
    const wall = parseWall(text);
    return Number.isNaN(wall) ? wall : toInstant(wall, filterZone, quirks);
  };
  return { id: field.id, show, value: (row) => row[role], literal, index: role };
}

/** Filters name audit types in lower case and modes by letter, however they are shown. */
function auditColumn({ quirks }: Company, id: "OBJECTTYPE" | "ACCESSMODE"): Column {
  const words: Record<string, string> = quirks.auditModeForm === "word" ? MODE_WORDS : {};
  const show = ({ values: { [id]: stored = "" } }: Row) => {
    if (id === "ACCESSMODE") return words[stored] ?? stored;
    const upper = { lower: 0, capitalized: 1, upper: stored.length }[quirks.auditTypeCase];
    return stored.slice(0, upper).toUpperCase() + stored.slice(upper);
  };
  return { id, show, value: (row) => row.values[id], literal: asText };
}

export function columnOf(company: Company, type: ObjectType, field: Field): Column {
  const { id, role } = field;
  if (role === "key") return keyColumn(company, type, field);
  if (role === "created" || role === "modified") return stampColumn(company, type, field, role);
  if (role === "header") {
    return {
      id,
      show: (row) => row.header?.toString(),
      value: (row) => row.header,
      literal: parseNumber,
      index: role,
    };
  }
  if (type.name === AUDIT && (id === "OBJECTTYPE" || id === "ACCESSMODE")) return auditColumn(company, id);
  if (id === "DUE_IN_DAYS" && company.quirks.computesAtReadTime) {
    const today = Math.floor(company.now() / 1000 / DAY_SECONDS);
    return shownColumn(id, ({ values }) => values.WHENDUE && `${parseDate(values.WHENDUE) - today}`, asText);
  }
  const temporal = { DATE: parseDate, TIMESTAMP: parseWall }[field.type];
  const literal = NUMERIC_TYPES.has(field.type) ? parseNumber : (temporal ?? asText);
  return { ...shownColumn(id, (row) => row.values[id], literal), stored: true };
}
