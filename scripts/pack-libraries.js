// Compiles the library packages, with type declarations, and packs them into dist/packages.
// `weir new` hands these tarballs to a stand-alone project.
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");
const destination = join(root, "dist/packages");
const emit = ["--noEmit", "false", "--declaration", "--rewriteRelativeImportExtensions", "--noCheck"];

rmSync(destination, { recursive: true, force: true });
for (const name of ["protocol", "sdk", "runtime", "testkit"]) {
  const cwd = join(root, "packages", name);
  const run = (tool, args) =>
    execFileSync(join(root, "node_modules/.bin", tool), args, { cwd, stdio: ["ignore", "ignore", "inherit"] });
  rmSync(join(cwd, "dist"), { recursive: true, force: true });
  run("tsc", [...emit, "--rootDir", "src", "--outDir", "dist"]);
  run("pnpm", ["pack", "--out", join(destination, `weir-${name}.tgz`)]);
}
