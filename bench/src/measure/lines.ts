const NEWLINE = 0x0a;

/** Counts the lines that start with `prefix`, and keeps the others. It decodes no counted line, so it stays cheap. */
export class LineCounter {
  count = 0;
  readonly others: string[] = [];
  readonly #prefix: Buffer;
  #partial: Buffer[] = [];

  constructor(prefix: string) {
    this.#prefix = Buffer.from(prefix);
  }

  readonly take = (chunk: Buffer): void => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const tail = chunk.subarray(start, end);
      const line = start === 0 ? Buffer.concat([...this.#partial.splice(0), tail]) : tail;
      if (this.#prefix.equals(line.subarray(0, this.#prefix.length))) this.count += 1;
      else this.others.push(line.toString());
      start = end + 1;
    }
    this.#partial.push(chunk.subarray(start));
  };

  /** A benchmark that lost rows would look fast. */
  expect(atLeast: number): void {
    if (this.count < atLeast) throw new Error(`Expected ${atLeast} documents, but ${this.count} came.`);
  }
}
