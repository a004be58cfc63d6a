import { ExactDecimal } from "@weir/protocol";
import type { Place } from "./yaml-file.ts";

const EXPECTED: Record<string, string> = {
  string: "text",
  number: "a number, with no quotes",
  integer: "a whole number, with no quotes",
  boolean: "true or false, with no quotes",
  array: 'a list, with a "- " before each item',
  object: 'a map of "key: value" lines, indented alike',
};

/** Explains a value of the wrong JSON type without repeating it, since it may be a secret. */
export function wrongType(place: Place, expected: string, value: unknown): string {
  const { label } = place;
  const wanted = EXPECTED[expected] ?? expected;
  if (value === undefined) return `${label} is missing. Add it here.`;
  if (value === null && !place.source) {
    const hint = expected === "string" ? ' Put quotes around a value that begins with "#" or "&".' : "";
    return `${label} is empty, and must be ${wanted}.${hint}`;
  }
  if (expected !== "string") return `${label} must be ${wanted}.`;
  return `${label} must be text, but YAML read it as ${kindOf(value)}. Put it in quotes.`;
}

function kindOf(value: unknown): string {
  if (value === null) return "null";
  if (typeof value === "boolean") return "a boolean";
  if (typeof value !== "object" || value instanceof ExactDecimal) return "a number";
  return Array.isArray(value) ? "a list" : "a map";
}
