import type { Quirks } from "../quirks.ts";
import type { ObjectType, Row, Values } from "./schema.ts";

export const AUDIT = "AUDITHISTORY";
export const MODE_WORDS = { C: "Create", M: "Modify", D: "Delete", A: "Access" } as const;
export type AuditMode = keyof typeof MODE_WORDS;

export const isAudited = (type: ObjectType, quirks: Quirks) =>
  type.audited === "yes" || (type.audited === "unconfirmed" && quirks.auditsUnconfirmed);

export function auditKey(type: ObjectType, row: Row, quirks: Quirks): string {
  const form = type.auditKey ?? quirks.auditKeys;
  if (form === "suffixed") return `${row.id}--REC`;
  return (form === "natural" && type.naturalId && row.values[type.naturalId]) || `${row.id}`;
}

/** Type and mode are stored as filters name them. How they are shown is a matter for the reader. */
export function auditValues(
  number: number,
  object: string,
  key: string,
  mode: AuditMode,
  quirks: Quirks,
): Values {
  const id = { ordered: number, unordered: Math.imul(number, 0x9e3779b1) >>> 0, repeated: number >>> 2 };
  return {
    ID: `${id[quirks.auditIds]}`.padStart(10, "0"),
    OBJECTTYPE: object.toLowerCase(),
    OBJECTKEY: key,
    ACCESSMODE: mode,
    USERID: "Admin",
    IPADDRESS: "192.0.2.1",
    SOURCE: "ui",
  };
}
