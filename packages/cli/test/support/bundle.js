// Builds the programs that the tests run, so that they do not depend on dist/.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { programOptions } from "../../../../scripts/esbuild-options.js";

const root = join(import.meta.dirname, "../../../..");

export default async function bundle({ provide }) {
  const outdir = mkdtempSync(join(tmpdir(), "weir-programs-"));
  const entryPoints = {
    weir: join(root, "packages/cli/src/main.ts"),
    "source-smoke-test": join(root, "connectors/source-smoke-test/src/main.ts"),
    "source-smoke-test.sandbox": join(root, "connectors/source-smoke-test/simulator/sandbox.ts"),
    "source-library": join(import.meta.dirname, "source-library.js"),
  };
  await build({ ...programOptions, entryPoints, outdir });
  writeFileSync(join(outdir, "package.json"), '{"type":"module"}');
  const sandbox = `console.log('{"config":{"token":"open-sesame"}}'); setInterval(() => {}, 1000);`;
  writeFileSync(join(outdir, "source-library.sandbox.js"), sandbox);
  symlinkSync(join(root, "node_modules"), join(outdir, "node_modules"));
  provide("programs", outdir);
  return () => rmSync(outdir, { recursive: true });
}
