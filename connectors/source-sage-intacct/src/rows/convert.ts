import { exactNumber, type JsonObject } from "@weir/sdk";
import type { Field } from "../api/replies.ts";
import type { RawRow } from "../api/rows.ts";
import type { Calendar } from "./calendar.ts";

/** A captured row. Members that are undefined are left out when it is written. */
export type Doc = Record<string, unknown>;

const SHORT_INTEGER = /^-?\d{1,15}$/;
const DECIMAL = /^([+-]?)(?=\.?\d)0*(\d*)(?:\.(\d*))?$/;

/** Sage has sent fractions in INTEGER fields. Text that is no number at all stays text, rather than be lost. */
function toNumber(text: string): unknown {
  if (SHORT_INTEGER.test(text)) return Number(text);
  const [matched, sign, whole, fraction] = DECIMAL.exec(text) ?? [];
  return matched
    ? exactNumber(`${sign === "-" ? "-" : ""}${whole || 0}${fraction ? `.${fraction}` : ""}`)
    : text;
}

function toBoolean(text: string): unknown {
  if (text === "true" || text === "T") return true;
  return text === "false" || text === "F" ? false : text;
}

/** Gives rows their types, in place: copying each row would cost more than all the rest. */
export function rowConverter(
  fields: readonly Field[],
  calendar: Calendar,
  extra?: Doc,
): (rows: RawRow[]) => Doc[] {
  const byType = new Map([
    ["INTEGER", toNumber],
    ["BOOLEAN", toBoolean],
    ["DATE", calendar.date],
    ["TIMESTAMP", calendar.timestamp],
  ]);
  const typed = fields.flatMap(({ id, type }) => {
    const convert = byType.get(type);
    return convert ? [{ id, convert }] : [];
  });
  return (rows) => {
    for (const row of rows) {
      for (const name in row) {
        const value = row[name];
        if (value === null || value === "") row[name] = undefined;
      }
      for (const { id, convert } of typed) {
        const value = row[id];
        if (typeof value === "string") row[id] = convert(value);
      }
      if (extra) Object.assign(row, extra);
    }
    return rows;
  };
}

const DECIMAL_TEXT = { type: "string", format: "number" };
const SCHEMAS = new Map<string, JsonObject>([
  ["INTEGER", { type: "integer" }],
  ["BOOLEAN", { type: "boolean" }],
  ["DATE", { type: "string", format: "date" }],
  ["TIMESTAMP", { type: "string", format: "date-time" }],
  ["DECIMAL", DECIMAL_TEXT],
  ["CURRENCY", DECIMAL_TEXT],
  ["PERCENT", DECIMAL_TEXT],
]);

/** The closed JSON Schema of converted rows, as `lookup` describes them. */
export function sourcedSchema(fields: readonly Field[], key: Field | undefined): JsonObject {
  const closed = (properties: JsonObject) => ({ type: "object", additionalProperties: false, properties });
  const properties = Object.fromEntries(
    fields.map(({ id, type }) => [id, SCHEMAS.get(type) ?? { type: "string" }]),
  );
  const _meta = closed({ op: { type: "string" }, row_id: { type: "integer" } });
  return { ...closed({ ...properties, _meta }), required: key ? [key.id] : [] };
}
