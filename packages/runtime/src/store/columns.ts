import { ExactDecimal, isJsonObject, type Json, type JsonObject, stringifyJson } from "@weir/protocol";
import { declaredTypes, describing } from "../schema/walk.ts";

/** What a column can hold. A `number` fits a double or 64 bits, and a `decimal` has any number of digits. */
export type Kind = "boolean" | "integer" | "number" | "decimal" | "timestamp" | "date" | "json" | "text";
export type Cell = string | number | bigint | null;

export interface Column {
  /** The top-level member of the document that it shows. */
  field: string;
  name: string;
  kind: Kind;
}

const NUMERIC: Kind[] = ["integer", "number", "decimal"];
const KIND_OF_FORMAT = new Map<Json | undefined, Kind>([
  ["date-time", "timestamp"],
  ["datetime", "timestamp"],
  ["date", "date"],
  ...["number", "integer", "uint32", "uint64"].map((format) => [format, "decimal"] as const),
]);
const KIND_OF_TYPE = new Map<Json, Kind>([
  ["boolean", "boolean"],
  ["integer", "integer"],
  ["number", "number"],
  ["object", "json"],
  ["array", "json"],
]);

// These admit only what PostgreSQL is sure to take, since one refused value would stop the capture for good.
const DECIMAL = /^(?:[+-]?(?:\d{1,999}(?:\.\d{0,999})?|\.\d{1,999})(?:[eE][+-]?\d{1,3})?|NaN|-?Infinity)$/;
const DAY = String.raw`(?!0000)\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d:(?:[0-5]\d(?:\.\d{1,9})?|60)`;
const DATE = new RegExp(`^${DAY}$`);
const TIMESTAMP = new RegExp(String.raw`^${DAY}[T ]${TIME}(?:Z|[+-](?:0\d|1[0-5]):[0-5]\d)$`, "i");

export function isDecimal(text: string): boolean {
  return DECIMAL.test(text);
}

function isRealDay(text: string): boolean {
  const day = Number(text.slice(8, 10));
  return day <= 28 || new Date(text.slice(0, 10)).getUTCDate() === day;
}

function isInt64(value: Json): value is bigint {
  return typeof value === "bigint" && BigInt.asIntN(64, value) === value;
}

function isContainer(value: Json): boolean {
  return isJsonObject(value) || Array.isArray(value);
}

/** `value` as a column of this kind holds it, or undefined if it cannot. */
export function toCell(kind: Kind, value: Json): Cell | undefined {
  switch (kind) {
    case "text":
      return typeof value === "string" ? value : stringifyJson(value);
    case "integer":
      return (typeof value === "number" && Number.isSafeInteger(value)) || isInt64(value) ? value : undefined;
    case "number":
      return typeof value === "number" || isInt64(value) ? value : undefined;
    case "decimal":
      return !isContainer(value) && isDecimal(String(value)) ? String(value) : undefined;
    case "boolean":
      return typeof value === "boolean" ? Number(value) : undefined;
    case "timestamp":
      return typeof value === "string" && TIMESTAMP.test(value) && isRealDay(value) ? value : undefined;
    case "date":
      return typeof value === "string" && DATE.test(value) && isRealDay(value) ? value : undefined;
    case "json":
      return isContainer(value) ? stringifyJson(value) : undefined;
  }
}

/** The narrowest kind for a value. Digits in a string stay text, since they may be an id with leading zeros. */
export function kindOf(value: Json): Kind {
  const isNumber = typeof value === "number" || typeof value === "bigint" || value instanceof ExactDecimal;
  const candidates: Kind[] = isNumber ? NUMERIC : ["boolean", "timestamp", "date", "json"];
  return candidates.find((kind) => toCell(kind, value) !== undefined) ?? "text";
}

/** The narrowest kind that holds the values of both. */
export function widen(one: Kind, other: Kind): Kind {
  if (one === other) return one;
  if (!NUMERIC.includes(one) || !NUMERIC.includes(other)) return "text";
  return NUMERIC.indexOf(one) > NUMERIC.indexOf(other) ? one : other;
}

/** The top-level fields to which a schema gives a type. */
export function declaredKinds(root: JsonObject): Map<string, Kind> {
  const kinds = new Map<string, Kind>();
  const fields = describing(root, []).flatMap(({ schema }) =>
    isJsonObject(schema.properties) ? Object.keys(schema.properties) : [],
  );
  for (const field of fields) {
    const schemas = describing(root, [field]);
    const ofString = schemas.map(({ schema }) => KIND_OF_FORMAT.get(schema.format)).find(Boolean) ?? "text";
    const each = [...declaredTypes(schemas)].map((type) => KIND_OF_TYPE.get(type) ?? ofString);
    if (each.length > 0) kinds.set(field, each.reduce(widen));
  }
  return kinds;
}
