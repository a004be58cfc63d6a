import type { Field } from "../api/replies.ts";
import type { ObjectSpec } from "../objects.ts";

export interface Stamp extends Field {
  type: "DATE" | "TIMESTAMP";
}

/** An object as this company has it. */
export interface Shape {
  /** The fields to capture. */
  fields: Field[];
  key: Field | undefined;
  /** Absent if the object must be read whole at each poll. */
  modified: Stamp | undefined;
  created: Stamp | undefined;
}

/** Anchored, so that CLASSNAME is not taken for an SSN. A joined field such as PAYTO.TAXID counts too. */
const SENSITIVE = new RegExp(
  [
    "PASSW(OR)?D",
    "(^|[._])(SSN|IBAN|PWD|F?EIN|I?TIN)($|[._])",
    "(SSN|IBAN|TAX_?ID|BANK_(ACCOUNT|ACCT))$",
    "SOCIAL_?SECURITY",
    "(SSN|TAX(_?ID(ENTIFICATION)?)?|(^|[._])(CC|VAT(_?REG)?)|CARD|(BANK|ACH)_?(ACCOUNT|ACCT))_?(NO|NUM|NUMBER|#)$",
  ].join("|"),
  "i",
);

export function isSensitive(field: string): boolean {
  // A second field of a kind is often numbered, as in TAX_ID_2.
  return SENSITIVE.test(field.replace(/_?\d+$/, ""));
}

export function isStamp(field: Field | undefined): field is Stamp {
  return field?.type === "TIMESTAMP" || field?.type === "DATE";
}

/** Fits what is known of an object to the fields that `lookup` lists. */
export function shapeOf(spec: ObjectSpec, listed: readonly Field[], includeSensitive: boolean): Shape {
  const named = (...names: string[]) => names.flatMap((name) => listed.filter(({ id }) => id === name));
  const [key] = spec.key === null ? [] : named(spec.key, "RECORDNO");
  // A timestamp is the moment of the event. A date may be one that a user typed.
  const best = (fields: Field[]) =>
    fields.filter(isStamp).find(({ type }) => type === "TIMESTAMP") ?? fields.find(isStamp);
  return {
    fields: listed.filter(({ id }) => includeSensitive || !isSensitive(id)),
    key,
    modified: key && spec.deletes !== "reload" ? best(named(spec.modified, "WHENMODIFIED")) : undefined,
    created: best(named(spec.created, "WHENCREATED", "AUWHENCREATED")),
  };
}
