import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test, vi } from "vitest";

vi.setConfig({ testTimeout: 600_000 });

const failing = fileURLToPath(new URL("./fixtures/failing-simulation.ts", import.meta.url));

function run(...args: string[]) {
  const script = join(import.meta.dirname, "../../../scripts/simulate.ts");
  const cwd = join(import.meta.dirname, "fixtures");
  return spawnSync(process.execPath, ["--import", "tsx", script, ...args], { cwd, encoding: "utf8" });
}

test("reports each simulation, and exits with 1 if any fails", () => {
  const { status, stdout } = run("--runs", "2", "--trace", failing, "simulation.ts");
  expect(stdout).toContain("source-library failed on seed 1.");
  expect(stdout).toContain(`npm run simulate -- --seed 1 --runs 1 --trace ${failing}`);
  expect(stdout).toMatch(/ request +GET \/loans/);
  expect(stdout).toContain("source-library: 2 seeds passed");
  expect(status).toBe(1);
});

test("finds a connector's simulation by name, and exits with 0 if it passes", () => {
  const { status, stdout } = run("--runs", "2", "source-starter");
  expect(stdout).toContain("source-starter: 2 seeds passed");
  expect(status).toBe(0);
});

test.for([
  [["--runs", "0"], "--runs must be a whole number"],
  [["source-nope"], 'no simulation for "source-nope". Choose from'],
] as const)("refuses %j", ([args, message]) => {
  expect(run(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
