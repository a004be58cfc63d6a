import { TransientError } from "@weir/sdk";

/** A row as Sage sends it: flat, with text values. No value is null, "" or an absent member. */
export type RawRow = Record<string, unknown>;

/** Rows from this much text are gone by the next minor collection, whereas a whole page's are copied twice. */
const SLICE_CHARACTERS = 128 * 1024;
/** A quote that ends a string is followed by one of these characters, so this matches only outside strings. */
const ROW_START = /\{\s*"[^\s,:}\]]/y;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/gs;

/** The rows of one answer. A long one is parsed a slice at a time, after the next page has been asked for. */
export class Rows {
  constructor(
    private readonly tail: RawRow[],
    /** The JSON of the rows before `tail`, without brackets. */
    private readonly unparsed: readonly { text: string; count: number }[] = [],
  ) {}

  /** Throws `TransientError` if the body is cut, which shows in its last slice. */
  static fromJson(body: string): Rows {
    const unparsed = [];
    let [from, count] = [body.indexOf("[") + 1, 0];
    for (let at = body.indexOf("{"); at >= 0; at = body.indexOf("{", at + 1)) {
      ROW_START.lastIndex = at;
      if (!ROW_START.test(body)) continue;
      if (at - from >= SLICE_CHARACTERS) {
        unparsed.push({ text: body.slice(from, body.lastIndexOf(",", at)), count });
        [from, count] = [at, 0];
      }
      count += 1;
    }
    return new Rows(parse(`[${body.slice(from)}`), unparsed);
  }

  get count(): number {
    return this.unparsed.reduce((sum, { count }) => sum + count, this.tail.length);
  }

  get last(): RawRow | undefined {
    return this.tail.at(-1);
  }

  /** In order. None is empty. */
  *slices(): Generator<RawRow[]> {
    for (const { text, count } of this.unparsed) {
      const rows = parse(`[${text}]`);
      // The count has already decided whether more pages follow.
      if (rows.length !== count) throw new Error("Sage's answer holds rows that are empty or not flat.");
      yield rows;
    }
    if (this.tail.length > 0) yield this.tail;
  }

  all(): RawRow[] {
    return [...this.slices()].flat();
  }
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
