import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { programOptions } from "../../../scripts/esbuild-options.js";

const PATIENCE = { timeout: 60_000 };
vi.setConfig({ testTimeout: 120_000, hookTimeout: 120_000 });

const folder = await mkdtemp(join(tmpdir(), "weir-process-"));
const program = join(folder, "connector.mjs");
beforeAll(() =>
  build({ ...programOptions, entryPoints: [join(import.meta.dirname, "program.ts")], outfile: program }),
);
afterAll(() => rm(folder, { recursive: true }));

/** Starts a program and opens a capture of one stream. Nothing reads its stdout yet. */
function open(name, command = [program]) {
  const child = spawn(process.execPath, command);
  onTestFinished(() => child.kill("SIGKILL"));
  const logs = [];
  createInterface(child.stderr).on("line", (line) => logs.push(JSON.parse(line)));
  const capture = { config: {}, bindings: [{ resourceConfig: { name, interval: "P1D" } }] };
  child.stdin.write(`${JSON.stringify({ open: { capture, state: {} } })}\n`);
  const pagesRead = () => logs.findLast((log) => log.fields.page)?.fields.page ?? 0;
  return {
    child,
    logs,
    pagesRead,
    exit: once(child, "exit"),
    untilPage: (page) => vi.waitUntil(() => pagesRead() >= page, PATIENCE),
    untilIdle: () => vi.waitUntil(() => logs.some((log) => log.fields.progress?.complete), PATIENCE),
  };
}

test.each(["SIGTERM", "SIGINT"])(
  "%s ends a busy connector on a whole checkpoint, with exit code 0",
  async (signal) => {
    const { child, logs, exit, untilPage } = open("endless");
    const output = text(child.stdout);
    await untilPage(5);
    child.kill(signal);
    expect(await exit).toEqual([0, null]);
    const lines = (await output).split("\n");
    expect(lines.pop()).toBe("");
    const [{ captured }, { checkpoint }] = lines.slice(-2).map((line) => JSON.parse(line));
    expect(checkpoint.state.updated.bindingStateV1.endless.backfill.next_page).toBe(captured.doc.id);
    expect(logs.filter(({ level }) => level !== "info")).toEqual([]);
  },
);

test("SIGTERM wakes a connector that is waiting for its next poll", async () => {
  const { child, exit, untilIdle } = open("idle");
  await untilIdle();
  child.kill("SIGTERM");
  expect(await exit).toEqual([0, null]);
});

test("it reads no further while stdout is full, and goes on when there is room", async () => {
  const { child, pagesRead, untilPage } = open("endless");
  await untilPage(1);
  await delay(1_000);
  expect(pagesRead()).toBeLessThan(20);
  child.stdout.resume();
  await untilPage(100);
});

test.each(["endless", "idle"])("an %s connector exits when the runtime's pipes close", async (name) => {
  const { child, exit, untilPage, untilIdle } = open(name);
  await (name === "idle" ? untilIdle() : untilPage(1));
  for (const pipe of [child.stdout, child.stderr, child.stdin]) pipe.destroy();
  expect(await exit).toEqual([1, null]);
});

test("it exits when its runtime is killed, even if something else keeps the pipes open", async () => {
  // The holder keeps the connector's stdin open, since Node closes a child's own once that child has exited.
  const runtime = `
    const { spawn } = require("node:child_process");
    const holder = spawn("sh", ["-c", "cat; exec sleep 120"], { stdio: ["inherit", "pipe", "ignore"] });
    spawn(process.execPath, [process.argv[1]], { stdio: [holder.stdout, "inherit", "inherit"] });
    console.error(JSON.stringify({ fields: { holder: holder.pid } }));`;
  const { child, logs, untilIdle } = open("idle", ["-e", runtime, program]);
  child.stdout.resume();
  await untilIdle();
  onTestFinished(() => void process.kill(logs.find((log) => log.fields.holder).fields.holder));
  child.kill("SIGKILL");
  // Only the connector still holds this pipe, so it ends when the connector does.
  await once(child.stderr, "end", { signal: AbortSignal.timeout(PATIENCE.timeout) });
  expect(logs.map(({ message }) => message).join()).not.toContain("closed stdin");
});
