import { type Cell, isDecimal } from "./columns.ts";

const TEXT_OID = 25;
const HEADER_BYTES = 20;
const MAX_BYTES_PER_UNIT = 3;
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

/** One column of `rows` as a `text[]` in PostgreSQL's binary format, in which nothing needs escaping. */
export function textArray(rows: Cell[][], position: number, isJsonb: boolean): Buffer {
  let capacity = HEADER_BYTES;
  const texts = rows.map((row) => {
    const cell = row[position] ?? null;
    const text = cell === null ? null : isJsonb ? toJsonb(String(cell)) : String(cell);
    capacity += 4 + (text?.length ?? 0) * MAX_BYTES_PER_UNIT;
    return text;
  });
  const bytes = Buffer.allocUnsafe(capacity);
  let end = 0;
  // Dimensions, whether there may be nulls, the type of element, the length and the first index.
  for (const field of [1, 1, TEXT_OID, texts.length, 1]) end = bytes.writeInt32BE(field, end);
  for (const text of texts) {
    const length = text === null ? -1 : writeText(bytes, end + 4, text);
    end = bytes.writeInt32BE(length, end) + Math.max(length, 0);
  }
  return bytes.subarray(0, end);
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
