// Builds every program into dist/. Names on the command line build only those: `bundle.js weir source-ashby`.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { programOptions } from "./esbuild-options.js";

const root = join(import.meta.dirname, "..");

const connectorPrograms = ["connectors", "examples"].flatMap((folder) =>
  readdirSync(join(root, folder)).flatMap((name) => [
    { name, out: name, in: join(root, folder, name, "src/main.ts") },
    { name, out: `${name}.sandbox`, in: join(root, folder, name, "simulator/sandbox.ts") },
  ]),
);
const weir = { name: "weir", out: "weir", in: join(root, "packages/cli/src/main.ts") };

const wanted = process.argv.slice(2);
const entryPoints = [weir, ...connectorPrograms]
  .filter((program) => existsSync(program.in) && (wanted.length === 0 || wanted.includes(program.name)))
  .map((program) => ({ in: program.in, out: program.out }));

await build({ ...programOptions, entryPoints, outdir: join(root, "dist") });
