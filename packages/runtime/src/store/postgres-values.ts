import { type Cell, isDecimal } from "./columns.ts";

const TEXT_OID = 25;
const HEADER_BYTES = 20;
const MAX_BYTES_PER_UNIT = 3;
const USUAL_CELL_BYTES = 32;
const SHORT_TEXT = 40;
const MAY_BE_REFUSED = /\\u(?:0000|d[89a-f])|[:,[]-?\d(?:[\d.]{999}|[\d.]*[eE][+-]?\d{4})/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const ESCAPE = /\\(?:u0000|ud[89a-f]..|.)/g;

/** jsonb refuses NUL, half of a surrogate pair, and a number beyond the range of numeric. */
function toJsonb(json: string): string {
  if (!MAY_BE_REFUSED.test(json)) return json;
  return json.replace(STRING_OR_NUMBER, (token) => {
    if (token[0] === '"') return token.replace(ESCAPE, (each) => (each.length > 2 ? "\ufffd" : each));
    return isDecimal(token) ? token : `"${token}"`;
  });
}

/** Each column of `rows` as a `text[]` in PostgreSQL's binary format, in which nothing needs escaping. */
export function textArrays(types: string[], rows: Cell[][]): Buffer[] {
  const arrays = types.map((type) => new TextArray(rows.length, type === "jsonb"));
  // Row by row, since a row's values lie together in memory and a column's do not.
  for (const row of rows) {
    for (let position = 0; position < arrays.length; position++) arrays[position]?.add(row[position] ?? null);
  }
  return arrays.map((array) => array.bytes);
}

class TextArray {
  #memory: Buffer;
  #end = 0;

  constructor(
    length: number,
    private readonly isJsonb: boolean,
  ) {
    this.#memory = Buffer.allocUnsafe(HEADER_BYTES + length * USUAL_CELL_BYTES);
    // Dimensions, whether there may be nulls, the type of element, the length and the first index.
    for (const field of [1, 1, TEXT_OID, length, 1]) this.#end = this.#memory.writeInt32BE(field, this.#end);
  }

  get bytes(): Buffer {
    return this.#memory.subarray(0, this.#end);
  }

  add(cell: Cell): void {
    const text = cell === null ? "" : this.isJsonb ? toJsonb(`${cell}`) : `${cell}`;
    const needed = this.#end + 4 + text.length * MAX_BYTES_PER_UNIT;
    if (needed > this.#memory.length) {
      const larger = Buffer.allocUnsafe(2 * needed);
      this.#memory.copy(larger, 0, 0, this.#end);
      this.#memory = larger;
    }
    const length = writeText(this.#memory, this.#end + 4, text);
    this.#end = this.#memory.writeInt32BE(cell === null ? -1 : length, this.#end) + length;
  }
}

/** Returns the number of bytes. Most cells are short ASCII, which a loop copies faster than a native call. */
function writeText(bytes: Buffer, start: number, text: string): number {
  let copied = 0;
  if (text.length <= SHORT_TEXT) {
    for (; copied < text.length; copied++) {
      const code = text.charCodeAt(copied);
      if (code === 0 || code > 0x7f) break;
      bytes[start + copied] = code;
    }
  }
  // PostgreSQL's text cannot hold NUL. The row's `_doc` still has it.
  return copied === text.length ? copied : bytes.write(text.replaceAll("\0", "\ufffd"), start);
}
