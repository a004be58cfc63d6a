// Draws docs/run.svg from what the built `weir` prints on a terminal while it captures a simulated company.
// After `npm run build`: npx tsx scripts/demo/picture.ts. The terminal is util-linux's `script`.
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { stockCompany } from "../../connectors/source-sage-intacct/simulator/business.ts";
import { SageSimulator } from "../../connectors/source-sage-intacct/simulator/index.ts";
import { serveHandlers } from "../../packages/testkit/src/server/index.ts";
import { CSI, terminalSvg } from "./svg.ts";

const [COLUMNS, ROWS] = [84, 16];
const root = join(import.meta.dirname, "../..");
const folder = mkdtempSync(join(tmpdir(), "weir-picture-"));

async function onTerminal(words: string): Promise<string> {
  const command = `stty cols ${COLUMNS} rows ${ROWS}; node "$WEIR" ${words}`;
  const env = { PATH: process.env.PATH, TERM: "xterm-256color", WEIR: join(root, "dist/weir.js") };
  const { stdout } = await promisify(execFile)("script", ["-qec", command, "/dev/null"], {
    cwd: folder,
    env,
    maxBuffer: 1e8,
  });
  return stdout.replaceAll("\r\n", "\n");
}

const sage = new SageSimulator();
stockCompany(sage, 60_000);
const server = await serveHandlers(sage.handlers);
const config = sage.config(server.url, { monthly_query_budget: 0 });
writeFileSync(join(folder, "source-sage-intacct.config.yaml"), JSON.stringify(config));
const discovery = await onTerminal("discover source-sage-intacct");
const run = await onTerminal("run --once");
await server.close();
rmSync(folder, { recursive: true });

// A redraw that erases every line of the one before is a whole screen. Show one with both busy and finished rows.
const screens = run.split(`${CSI}?2026h`).flatMap((redraw) => {
  const [, screen = ""] = redraw.split(`${CSI}?2026l`)[0]?.split(`${CSI}2K${CSI}G`) ?? [];
  return screen.startsWith(`${CSI}1m`) ? [screen] : [];
});
const matches = (screen: string, pattern: RegExp) => screen.match(pattern)?.length ?? 0;
const interest = (screen: string) => Math.min(matches(screen, /,\d{3}$/gm), matches(screen, /as of/g));
const [screen] = screens.sort((a, b) => interest(b) - interest(a));
if (!screen) throw new Error("The run drew no progress.");

const prompt = (words: string) => `${CSI}32m$${CSI}39m ${CSI}1mweir ${words}${CSI}22m`;
const text = `${prompt("discover source-sage-intacct")}\n${discovery}\n${prompt("run --once")}\n${screen}`;
const title = "Weir capturing a simulated Sage Intacct company, with live progress for each binding";
writeFileSync(join(root, "docs/run.svg"), terminalSvg(text.trimEnd().split("\n"), COLUMNS, title));
