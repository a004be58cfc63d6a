/** Flow's limit on one message, and so on one document. */
export const MAX_MESSAGE_BYTES = 64 * 1024 * 1024;

const NEWLINE = 0x0a;

/** The stream broke the rule of one bounded message per terminated line. */
export class FramingError extends Error {
  override readonly name = "FramingError";
}

/**
 * Splits a byte stream into lines. It yields all the lines that each chunk completes, so that a reader
 * spends no promise per line. Throws {@link FramingError} on an over-long or unterminated line.
 */
export async function* readLines(
  chunks: AsyncIterable<Uint8Array>,
  maxLineBytes = MAX_MESSAGE_BYTES,
): AsyncGenerator<string[]> {
  let partial: Uint8Array[] = [];
  let partialBytes = 0;
  for await (const chunk of chunks) {
    const firstEnd = chunk.indexOf(NEWLINE);
    if (partialBytes + (firstEnd < 0 ? chunk.length : firstEnd) > maxLineBytes) {
      throw new FramingError(`A line is longer than the limit of ${maxLineBytes} bytes.`);
    }
    if (firstEnd < 0) {
      partial.push(chunk);
      partialBytes += chunk.length;
      continue;
    }
    const lastEnd = chunk.lastIndexOf(NEWLINE);
    const text = Buffer.concat([...partial, chunk.subarray(0, lastEnd)]).toString();
    partial = [chunk.subarray(lastEnd + 1)];
    partialBytes = chunk.length - lastEnd - 1;
    yield text.split("\n");
  }
  if (partialBytes > 0) throw new FramingError("The last line has no line break, so it may be cut short.");
}
