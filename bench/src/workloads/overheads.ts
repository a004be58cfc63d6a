import { measure, median } from "../measure/process.ts";
import { program } from "../paths.ts";
import { figure, megabytes, percent, seconds, type Table, times } from "../report.ts";
import { withServer } from "../servers/server.ts";
import { ASHBY, captureOf, SAGE } from "./subjects.ts";

const LATENCY_MS = 200;

/** Peak memory at a tenth of the headline size, at that size, and at ten times it. */
export async function memory(): Promise<Table> {
  const rows: string[][] = [];
  for (const subject of [SAGE, ASHBY]) {
    for (const size of [subject.rows / 10, subject.rows, subject.rows * 10]) {
      const { peakMB, cpuSeconds } = await withServer({ ...subject, rows: size }, (server) =>
        captureOf(subject, server).run({ expect: size }),
      );
      rows.push([subject.label, figure(size), megabytes(peakMB), seconds(cpuSeconds)]);
    }
  }
  return { columns: ["First read", "Rows", "Peak", "CPU"], rows };
}

export async function startUp(): Promise<Table> {
  const wallMs = async (command: string[]) => {
    const run = () => measure(command, { input: '{"spec":{}}\n' });
    return 1000 * (await median(21, run, (usage) => usage.wallSeconds)).wallSeconds;
  };
  const bare = await wallMs([process.execPath, "--eval", "0"]);
  const rows = [["Bare Node", `${figure(bare)} ms`, ""]];
  for (const { connector } of [SAGE, ASHBY]) {
    const ms = await wallMs(program(connector));
    rows.push([`${connector}, answering \`spec\``, `${figure(ms)} ms`, times(ms / bare)]);
  }
  return { columns: ["Process", "Wall", "Against bare Node"], rows };
}

/** A first read from a slow API, against the time that one request after another would take. */
export async function latency(): Promise<Table> {
  const rows: string[][] = [];
  for (const subject of [SAGE, ASHBY]) {
    await withServer({ ...subject, replay: true }, async (server) => {
      await captureOf(subject, server).run({ expect: subject.rows });
      await server.send({ latencyMs: LATENCY_MS });
      const { wallSeconds } = await captureOf(subject, server).run({ expect: subject.rows });
      const requests = await server.send();
      const serial = (requests * LATENCY_MS) / 1000;
      const work = `${subject.label}, ${figure(subject.rows)} rows`;
      rows.push([
        work,
        String(requests),
        seconds(serial),
        seconds(wallSeconds),
        percent(wallSeconds / serial),
      ]);
    });
  }
  return { columns: ["First read", "Requests", "Their latency in series", "Wall", "Of that latency"], rows };
}
