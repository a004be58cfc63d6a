import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export const inRepository = (path: string) => join(import.meta.dirname, "../..", path);

/** The command that runs a built program. */
export const program = (name: string) => [process.execPath, inRepository(`dist/${name}.js`)];

const scratch = mkdtempSync(join(tmpdir(), "weir-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder, removed when the benchmark ends. */
export const scratchFolder = () => mkdtempSync(join(scratch, "work-"));
