import { execFileSync } from "node:child_process";
import type { Bar } from "../chart.ts";
import type { Captured } from "../measure/capture.ts";
import { middle } from "../measure/process.ts";
import { inRepository, scratchFolder } from "../paths.ts";
import { figure, megabytes, percent, seconds, type Table, times } from "../report.ts";
import { type Server, withServer } from "../servers/server.ts";
import { BARE_ASHBY, PEERS, type Peer } from "./peers.ts";
import { ASHBY, captureOf, SAGE, type Subject } from "./subjects.ts";

const ROUNDS = 5;
const COLUMNS = [
  "Work",
  "Program",
  "Documents per CPU-second",
  "Of the ceiling",
  "Weir's lead",
  "Wall",
  "Peak",
];

const WEIR: Peer = {
  label: "Weir",
  install: () => (subject, server) => captureOf(subject, server).run({ expect: subject.rows }),
};

const perCpuSecond = ({ documents, cpuSeconds }: Captured) => documents / cpuSeconds;

/** A first read by each connector, beside the ceiling and the peers. */
export async function throughput({ peers }: { peers: boolean }): Promise<Table & { bars: Bar[] }> {
  const [rows, bars]: [string[][], Bar[]] = [[], []];
  for (const subject of [SAGE, ASHBY]) {
    const programs = [WEIR, ...(peers ? PEERS[subject.api] : []), ...(subject === ASHBY ? [BARE_ASHBY] : [])];
    const { ceiling, results } = await withServer({ ...subject, replay: true }, (server) =>
      race(programs, subject, server),
    );
    const work = `${subject.label}, ${figure(subject.rows)} rows`;
    const ours = results[0] ? perCpuSecond(results[0]) : Number.NaN;
    for (const [index, { label }] of programs.entries()) {
      const result = results[index];
      if (!result) {
        rows.push([work, label, "could not be installed", "", "", "", ""]);
        continue;
      }
      const rate = perCpuSecond(result);
      const ratios = [percent(rate / ceiling), index === 0 ? "" : times(ours / rate)];
      rows.push([
        work,
        label,
        figure(rate),
        ...ratios,
        seconds(result.wallSeconds),
        megabytes(result.peakMB),
      ]);
      bars.push({ label: `${subject.label}: ${label}`, value: rate, emphasised: index === 0 });
    }
  }
  return { columns: COLUMNS, rows, bars };
}

/** They take turns, so that a slow spell of the machine falls on all alike. Each gives its median run. */
async function race(programs: Peer[], subject: Subject, server: Server) {
  const entrants = programs.map((peer) => ({
    once: peer.once,
    run: tryInstall(peer),
    runs: [] as Captured[],
  }));
  const pages = scratchFolder();
  await server.send({ savePagesIn: pages });
  await captureOf(subject, server).run({ expect: subject.rows });
  await server.send();
  const ceilings: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    ceilings.push(Number(execFileSync(process.execPath, [inRepository("bench/probes/ceiling.js"), pages])));
    for (const { once, run, runs } of entrants)
      if (run && !(once && round > 0)) runs.push(await run(subject, server));
  }
  return {
    ceiling: middle(ceilings, Number),
    results: entrants.map(({ run, runs }) => run && middle(runs, perCpuSecond)),
  };
}

function tryInstall(peer: Peer): ReturnType<Peer["install"]> | undefined {
  try {
    return peer.install();
  } catch (error) {
    console.error(`${peer.label} could not be installed. ${error}`);
  }
}
