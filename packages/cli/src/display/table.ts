import type { Output, Style } from "./output.ts";
import { count, printable } from "./text.ts";

/** Numbers are grouped and set to the right. A blank is shown for `undefined`. */
export type Cell = string | number | undefined | { text: string; style?: Style; right?: boolean };

/** Lines of aligned columns under a heading. A column with nothing in it is left out. */
export function table(output: Output, heading: readonly string[], rows: readonly Cell[][]): string[] {
  const cells = rows.map((row) => row.map(normalise));
  const columns = heading.flatMap((title, index) => {
    const column = cells.map((row) => row[index] ?? normalise(undefined));
    if (column.every(({ text }) => text === "")) return [];
    const width = column.reduce((widest, { text }) => Math.max(widest, text.length), title.length);
    const right = column.some((cell) => cell.right);
    return [
      [{ text: title, style: "dim" as const }, ...column].map(({ text, style }) => {
        const padding = " ".repeat(width - text.length);
        const painted = text && output.paint(style, text);
        return right ? padding + painted : painted + padding;
      }),
    ];
  });
  return (columns[0] ?? []).map((_, line) =>
    `  ${columns.map((column) => column[line]).join("  ")}`.trimEnd(),
  );
}

function normalise(cell: Cell): Exclude<Cell, string | number | undefined> {
  if (typeof cell === "number") return { text: count(cell), right: true };
  const { text = "", ...rest } = typeof cell === "object" ? cell : { text: cell };
  return { ...rest, text: printable(text).replace(/\n\s*/g, " ") };
}
