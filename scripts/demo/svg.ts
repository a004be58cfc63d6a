const CELL_WIDTH = 8.4;
const LINE_HEIGHT = 20;
const MARGIN = 18;
const COLOURS: Record<string, string> = { 31: "#ff7b72", 32: "#7ee787", 33: "#e3b341", 36: "#79c0ff" };
const ATTRIBUTES: Record<string, string> = {
  1: ' font-weight="bold"',
  2: ' fill="#8b949e"',
  ...Object.fromEntries(Object.entries(COLOURS).map(([code, colour]) => [code, ` fill="${colour}"`])),
};

export const CSI = "\u001b[";

/** Draws lines of terminal output, in which each run of text has at most one style. */
export function terminalSvg(lines: string[], columns: number, title: string): string {
  const [width, height] = [columns * CELL_WIDTH + 2 * MARGIN, lines.length * LINE_HEIGHT + 2 * MARGIN];
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">
<title>${title}</title>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
<g font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14" fill="#e6edf3">
${lines.map(drawLine).join("\n")}
</g>
</svg>
`;
}

/** Each word is placed at its own column, so that the table lines up in any font. */
function drawLine(line: string, row: number): string {
  const x = (column: number) => (MARGIN + column * CELL_WIDTH).toFixed(1);
  const y = MARGIN + row * LINE_HEIGHT + 14;
  let column = 0;
  const words = `0m${line}`.split(CSI).flatMap((run) => {
    const [, code = "", text = ""] = /^(\d+)m(.*)$/.exec(run) ?? [];
    const start = column;
    column += text.length;
    return [...text.matchAll(/\S+/g)].map(({ 0: word, index }) => {
      const escaped = word.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
      return `<text x="${x(start + index)}" y="${y}"${ATTRIBUTES[code] ?? ""}>${escaped}</text>`;
    });
  });
  return words.join("");
}
