import { execFileSync } from "node:child_process";
import type { Bar } from "../chart.ts";
import type { Captured } from "../measure/capture.ts";
import { median } from "../measure/process.ts";
import { inRepository, scratchFolder } from "../paths.ts";
import { figure, megabytes, percent, seconds, type Table, times } from "../report.ts";
import { type Server, withServer } from "../servers/server.ts";
import { PEERS, type Peer } from "./peers.ts";
import { ASHBY, captureOf, SAGE, type Subject } from "./subjects.ts";

const perCpuSecond = ({ documents, cpuSeconds }: Captured) => documents / cpuSeconds;

/** A first read by each connector, beside the ceiling and the peers. */
export async function throughput({ peers }: { peers: boolean }): Promise<Table & { bars: Bar[] }> {
  const columns = [
    "Work",
    "Program",
    "Documents per CPU-second",
    "Of the ceiling",
    "Weir's lead",
    "Wall",
    "Peak",
  ];
  const table = { columns, rows: [] as string[][], bars: [] as Bar[] };
  for (const subject of [SAGE, ASHBY]) {
    await withServer({ ...subject, replay: true }, async (server) => {
      const run = () => captureOf(subject, server).run({ expect: subject.rows });
      await run();
      const ceiling = await ceilingOf(server);
      const ours = await median(5, run, perCpuSecond);
      const work = `${subject.label}, ${figure(subject.rows)} rows`;
      const add = (label: string, result: Captured) => {
        const rate = perCpuSecond(result);
        const lead = result === ours ? "" : times(perCpuSecond(ours) / rate);
        const usage = [seconds(result.wallSeconds), megabytes(result.peakMB)];
        table.rows.push([work, label, figure(rate), percent(rate / ceiling), lead, ...usage]);
        table.bars.push({ label: `${subject.label}: ${label}`, value: rate, emphasised: result === ours });
      };
      add("Weir", ours);
      for (const peer of peers ? PEERS[subject.api] : []) {
        const runPeer = tryInstall(peer);
        if (runPeer)
          add(peer.label, await median(peer.once ? 1 : 3, () => runPeer(subject, server), perCpuSecond));
        else table.rows.push([work, peer.label, "could not be installed", "", "", "", ""]);
      }
    });
  }
  return table;
}

async function ceilingOf(server: Server): Promise<number> {
  const folder = scratchFolder();
  await server.send({ savePagesIn: folder });
  const run = async () =>
    Number(execFileSync(process.execPath, [inRepository("bench/probes/ceiling.js"), folder]));
  return median(5, run, (rate) => rate);
}

function tryInstall(peer: Peer): ((subject: Subject, server: Server) => Promise<Captured>) | undefined {
  try {
    return peer.install();
  } catch (error) {
    console.error(`${peer.label} could not be installed. ${error}`);
  }
}
