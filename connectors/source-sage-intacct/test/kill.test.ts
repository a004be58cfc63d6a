import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Capture, openStore, run, type Store } from "@weir/runtime";
import { Random, serveHandlers } from "@weir/testkit/server";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { doBusiness, stockCompany } from "../simulator/business.ts";
import { SageSimulator } from "../simulator/index.ts";
import { sorted } from "./setup.ts";

const OBJECTS = ["VENDOR", "PROJECT", "GLBATCH", "GLENTRY"];
const KILLS = 6;
const writeSchema = { type: "object", required: ["RECORDNO"], properties: { RECORDNO: { type: "integer" } } };

/** Builds the program, and returns a command that leaves its process id in `pidFile`. */
async function program(folder: string, pidFile: string): Promise<string[]> {
  const { programOptions } = await import(
    new URL("../../../scripts/esbuild-options.js", import.meta.url).href
  );
  const outfile = join(folder, "connector.mjs");
  const entryPoints = [fileURLToPath(new URL("../src/main.ts", import.meta.url))];
  await build({ ...programOptions, entryPoints, outfile });
  return ["sh", "-c", 'echo $$ > "$0"; exec "$@"', pidFile, process.execPath, outfile];
}

async function copyOf(store: Store, object: string) {
  const texts: string[] = [];
  for await (const page of store.export(`sage/${object}`)) texts.push(...page);
  return sorted(texts.map((text) => JSON.parse(text)));
}

test("the copy equals the source after SIGKILLs at arbitrary moments", async () => {
  const [sage, random] = [new SageSimulator(), new Random(1)];
  stockCompany(sage, 100);
  // Three pages, so that a kill can fall inside a backfill.
  sage.generate("GLBATCH", 21, { lines: 200 });
  const folder = mkdtempSync(join(tmpdir(), "weir-sage-"));
  const pidFile = join(folder, "pid");
  const server = await serveHandlers(sage.handlers);
  const store = await openStore(join(folder, "weir.db"));
  onTestFinished(async () => {
    await Promise.all([server.close(), store.close()]);
    rmSync(folder, { recursive: true });
  });
  const capture: Capture = {
    name: "sage/source",
    endpoint: { command: await program(folder, pidFile), config: sage.config(server.url) },
    intervalMs: 0,
    bindings: OBJECTS.map((name) => ({
      resource: { name, interval: "PT30M" },
      collection: { name: `sage/${name}`, key: ["/RECORDNO"], writeSchema },
      backfill: 0,
    })),
  };

  async function runOnce() {
    for (let edits = 0; edits < 20; edits++) doBusiness(sage, random);
    for (const object of ["VENDOR", "GLBATCH"]) {
      sage.create(object);
      sage.delete(object, random.pick(sage.ids(object)) ?? 0);
    }
    return (await run([capture], store, { once: true })).captures[0];
  }

  /** Kills at the next query at the latest, so that the program is still running however fast the machine is. */
  function killAfter(queries: number, delayMs: number): void {
    let [seen, timer]: [number, NodeJS.Timeout?] = [0];
    const kill = () => {
      clearTimeout(timer);
      sage.onCall = () => undefined;
      process.kill(Number(readFileSync(pidFile, "utf8")), "SIGKILL");
    };
    sage.onCall = ({ query }) => {
      // Validation asks for single rows, and holds nothing that a kill could lose.
      if (!query || query.pagesize === 1) return;
      if (++seen === queries) timer = setTimeout(kill, delayMs);
      else if (seen > queries) kill();
    };
  }

  for (let kills = 0; kills < KILLS; kills++) {
    killAfter(random.int(1, 7), random.int(0, 30));
    expect((await runOnce())?.error).toMatch(/killed by SIGKILL/);
  }
  expect(await runOnce()).toMatchObject({ ok: true });
  for (const object of OBJECTS) {
    expect(await copyOf(store, object), object).toEqual(sorted(sage.documents(object)));
  }
}, 600_000);
