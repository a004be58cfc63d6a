import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SetupError } from "../errors.ts";
import { Editor } from "./edit.ts";
import { type Catalog, readCatalog } from "./read.ts";
import { isName, NAME_RULE } from "./shape.ts";
import { YamlFile } from "./yaml-file.ts";

const NEW_FILE = `# What Weir captures. "weir discover" adds new streams, and keeps your edits and comments.
# On a binding, "disable: true" skips the stream, and raising "backfill" (from 0) reads it again.

captures: {}
`;

/** The catalog at `path`, or an empty one if there is no such file yet. */
export function readOrStartCatalog(path: string): Catalog {
  if (existsSync(path)) return readCatalog(path);
  return { file: new YamlFile(resolve(path), NEW_FILE), captures: [], collections: new Map() };
}

/** Writes a capture with no bindings into flow.yaml. Paths in `endpoint` are relative to that file. */
export function addCapture(
  { file }: Catalog,
  name: string,
  endpoint: { command: string[]; config: string },
): void {
  if (!isName(name)) throw new SetupError(`The name of a capture ${NAME_RULE}. Give one with --capture.`);
  const editor = new Editor();
  editor.insert(file.root.at("captures"), name, { endpoint: { local: endpoint }, bindings: [] });
  editor.save();
}
