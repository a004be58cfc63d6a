import { TransientError } from "@weir/sdk";

/** A row as Sage sends it: flat, with text values. No value is null, "" or an absent member. */
export type RawRow = Record<string, unknown>;

/** An answer shorter than this takes no time to parse. */
const LONG_ANSWER = 64 * 1024;
/** A quote that ends a string is followed by one of these characters, so this matches only outside strings. */
const ROW_START = /\{\s*"[^\s,:}\]]/y;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;

/** The rows of one answer. `count` and `last` are enough to ask for the next page before the rest is parsed. */
export interface Rows {
  count: number;
  last: RawRow | undefined;
  all(): RawRow[];
}

export function parsedRows(rows: RawRow[]): Rows {
  return { count: rows.length, last: rows.at(-1), all: () => rows };
}

/** Throws `TransientError` if the body is cut, which shows in its last row. */
export function jsonRows(body: string): Rows {
  if (body.length < LONG_ANSWER) return parsedRows(parse(body));
  let [count, lastStart] = [0, 0];
  for (let at = body.indexOf("{"); at >= 0; at = body.indexOf("{", at + 1)) {
    ROW_START.lastIndex = at;
    if (ROW_START.test(body)) [count, lastStart] = [count + 1, at];
  }
  const all = () => {
    const rows = parse(body);
    // The count has already decided whether more pages follow.
    if (rows.length !== count) throw new Error("Sage's answer holds rows that are empty or not flat.");
    return rows;
  };
  return { count, last: parse(`[${body.slice(lastStart)}`).at(-1), all };
}

function parse(text: string): RawRow[] {
  const rows = tryParse(text) ?? tryParse(text.replace(JSON_STRING, escapeControls));
  if (Array.isArray(rows) && rows.every((row) => typeof row === "object" && row !== null)) return rows;
  throw new TransientError("Sage's answer is cut short, or is not a JSON array of rows.");
}

function escapeControls(text: string): string {
  return text.replace(/[^ -\uffff]/g, (control) => JSON.stringify(control).slice(1, -1));
}

function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
