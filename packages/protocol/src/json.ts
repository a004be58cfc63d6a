import { isSafeNumber } from "lossless-json";

/** A JSON value. Numbers that a double would change are a `bigint` or an {@link ExactDecimal}. */
export type Json = null | boolean | number | bigint | ExactDecimal | string | readonly Json[] | JsonObject;
export type JsonObject = { [member: string]: Json | undefined };

// Node 20 cannot read or write raw number text, so such numbers cross the native parser as marked strings.
// The mark is random so that no data can imitate it.
const MARK = `exact${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${MARK}([^"]+)"`, "g");
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/;
const ONLY_NUMBER = new RegExp(`^${NUMBER.source}$`);
const STRING_OR_NUMBER = new RegExp(
  String.raw`"[^"\\]*(?:\\.[^"\\]*)*"?|(?<![\d.])${NUMBER.source}(?=\s*(?:[,}\]]|$))`,
  "g",
);
const LONG_OR_EXTREME = /[\d.]{16,}(?:[eE][+-]?\d+)?|[\d.]+[eE][+-]?\d{3,}/;
/** It looks for the end of a number and then back, since ends are rare enough for V8 to skip most of the text. */
const MAY_BE_INEXACT = new RegExp(String.raw`\d[ \t\r\n,}\]](?<=[:,[]\s*-?(?:${LONG_OR_EXTREME.source})[^])`);
const BARE_NUMBER = /^\s*-?\d/;

let marking = false;

/** A JSON number, other than a plain integer, that has more digits or range than a double. */
export class ExactDecimal {
  readonly #text: string;

  constructor(text: string) {
    if (!ONLY_NUMBER.test(text)) throw new TypeError(`${JSON.stringify(text)} is not a JSON number.`);
    this.#text = text;
  }

  toString(): string {
    return this.#text;
  }

  toJSON(): string {
    if (!marking) throw new TypeError("JSON.stringify would round an ExactDecimal. Use stringifyJson.");
    return MARK + this.#text;
  }
}

/** The value of a JSON number's text, in the cheapest form that keeps every digit. */
export function exactNumber(text: string): number | bigint | ExactDecimal {
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
  return isSafeNumber(text) ? Number(text) : new ExactDecimal(text);
}

/** `JSON.parse`, but no number is rounded. */
export function parseJson(text: string): Json {
  if (!MAY_BE_INEXACT.test(text) && !BARE_NUMBER.test(text)) return JSON.parse(text);
  let found = false;
  const marked = text.replace(STRING_OR_NUMBER, (token) => {
    if (token.length < 5 || token[0] === '"' || typeof exactNumber(token) === "number") return token;
    found = true;
    return `"${MARK}${token}"`;
  });
  if (!found) return JSON.parse(text);
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(MARK) ? exactNumber(value.slice(MARK.length)) : value,
  );
}

/** `JSON.stringify`, but `bigint` and {@link ExactDecimal} are written as the numbers they are. */
export function stringifyJson(value: unknown, indent?: number): string {
  try {
    return JSON.stringify(value, null, indent);
  } catch {
    marking = true;
    try {
      const markIntegers = (_: string, member: unknown) =>
        typeof member === "bigint" ? MARK + member : member;
      return JSON.stringify(value, markIntegers, indent).replace(MARKED, "$1");
    } finally {
      marking = false;
    }
  }
}

export function isJsonObject(value: unknown): value is JsonObject {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactDecimal)
  );
}
