import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const root = join(import.meta.dirname, "../..");

export const read = (path: string) => readFileSync(join(root, path), "utf8");

/** Every source file under a folder, as a path from the repository's root. */
export function filesUnder(folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !/^(\.|node_modules$|dist$)/.test(name))
    .flatMap((entry) =>
      entry.isDirectory() ? filesUnder(join(folder, entry.name)) : join(folder, entry.name),
    );
}

/** The packages in some top-level folders, such as "connectors/source-ashby". */
export function packagesIn(...folders: string[]): string[] {
  return folders
    .flatMap(filesUnder)
    .flatMap((path) => /^([^/]+\/[^/]+)\/package\.json$/.exec(path)?.[1] ?? []);
}
