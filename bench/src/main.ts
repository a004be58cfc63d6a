import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { type Bar, barChart } from "./chart.ts";
import { inRepository } from "./paths.ts";
import { markdown, type Table, withSection } from "./report.ts";
import { month } from "./workloads/month.ts";
import { latency, memory, startUp } from "./workloads/overheads.ts";
import { scaling } from "./workloads/scaling.ts";
import { stores } from "./workloads/stores.ts";
import { throughput } from "./workloads/throughput.ts";

type Section = (options: { peers: boolean }) => Promise<Table & { bars?: Bar[] }>;

const SECTIONS: Record<string, Section> = {
  throughput,
  memory,
  "start-up": startUp,
  latency,
  stores,
  scaling,
  month,
};
const USAGE = `Usage: npm run bench -- [--peers] [--write] [SECTION...]

  --peers   also install and run the peers, which needs Python 3.11 and a package registry
  --write   put the figures in docs/performance.md

Sections: ${Object.keys(SECTIONS).join(", ")}. Set PG_URL to measure PostgreSQL too.`;

const flag = { type: "boolean" } as const;
const { values, positionals } = parseArgs({ options: { peers: flag, write: flag }, strict: false });
const { peers, write, ...unknown } = values;
if (Object.keys(unknown).length > 0 || positionals.some((name) => !Object.hasOwn(SECTIONS, name))) {
  console.error(USAGE);
  process.exit(unknown.help ? 0 : 2);
}

function record(name: string, content: string): void {
  console.log(`\n## ${name}\n\n${content}`);
  const page = inRepository("docs/performance.md");
  if (write) writeFileSync(page, withSection(readFileSync(page, "utf8"), name, content));
}

const processor = `${availableParallelism()} logical cores of ${cpus()[0]?.model.trim()}`;
record(
  "machine",
  `Measured with Node ${process.versions.node} on ${process.platform} ${process.arch}, ${processor}.`,
);
for (const [name, section] of Object.entries(SECTIONS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const { bars, ...table } = await section({ peers: Boolean(peers) });
  record(name, markdown(table));
  if (bars && write)
    writeFileSync(inRepository("docs/performance.svg"), barChart("Documents per CPU-second", bars));
}
