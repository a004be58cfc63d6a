import { execFileSync } from "node:child_process";
import { middle, PLAIN_ENVIRONMENT } from "../measure/process.ts";
import { program } from "../paths.ts";
import { figure, megabytes, percent, seconds, type Table, times } from "../report.ts";
import { withServer } from "../servers/server.ts";
import { ASHBY, captureOf, SAGE } from "./subjects.ts";

const LATENCY_MS = 200;
const START_UP_ROUNDS = 51;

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

/** The processes take turns, with no probe: its cost would be added to each, which flatters a ratio. */
export async function startUp(): Promise<Table> {
  const subjects = [
    { label: "Bare Node", command: [process.execPath, "--eval", "0"] },
    ...[SAGE, ASHBY].map(({ connector }) => ({
      label: `${connector}, answering \`spec\``,
      command: program(connector),
    })),
  ].map((subject) => ({ ...subject, runs: [] as number[] }));
  for (let round = 0; round < START_UP_ROUNDS; round++) {
    for (const { command, runs } of subjects) {
      const [file = "", ...args] = command;
      const started = performance.now();
      execFileSync(file, args, { input: '{"spec":{}}\n', env: PLAIN_ENVIRONMENT });
      runs.push(performance.now() - started);
    }
  }
  const wallsMs = subjects.map(({ runs }) => middle(runs, Number));
  const rows = subjects.map(({ label }, index) => {
    const [bare = 0, ms = 0] = [wallsMs[0], wallsMs[index]];
    return [label, `${figure(ms)} ms`, index === 0 ? "" : times(ms / bare)];
  });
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
