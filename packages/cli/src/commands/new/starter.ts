import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CursorKind } from "./cursor-kinds.ts";

const STARTER = "source-starter";

/** A file named NAME.KIND.EXTENSION takes the place of NAME.EXTENSION for that kind of cursor. */
const FILES = [
  "README.md",
  "package.json",
  "tsconfig.json",
  "src/config.ts",
  "src/connector.ts",
  "src/main.ts",
  "simulator/api.ts",
  "simulator/sandbox.ts",
  "test/connector.test.ts",
  "test/simulation.ts",
  "test/__snapshots__/discovery.snap",
] as const;

/** A project's files, by their paths within it. */
export type Files = Record<string, string | Buffer>;

export type StarterFiles = Record<(typeof FILES)[number], string>;

export const toJsonFile = (value: object) => `${JSON.stringify(value, null, 2)}\n`;

/** The starter connector of the Weir at `root`, under a new name. */
export function starterFiles(root: string, name: string, cursor: CursorKind): StarterFiles {
  const read = (path: string) => {
    const plain = join(root, "examples", STARTER, path);
    const variant = plain.replace(/\.\w+$/, `.${cursor}$&`);
    return readFileSync(existsSync(variant) ? variant : plain, "utf8").replaceAll(STARTER, name);
  };
  const files = Object.fromEntries(FILES.map((path) => [path, read(path)])) as StarterFiles;
  const description = `Captures ${name.replace("source-", "")}`;
  files["package.json"] = toJsonFile({ ...JSON.parse(files["package.json"]), description });
  if (cursor === "snapshot")
    files["README.md"] = files["README.md"].replace("| incremental ", "| snapshot    ");
  return files;
}
