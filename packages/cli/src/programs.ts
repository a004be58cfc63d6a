import { existsSync, readdirSync } from "node:fs";
import { basename, delimiter, dirname, join, relative, resolve } from "node:path";
import { suggest } from "@weir/runtime/catalog";
import { UsageError } from "./exit.ts";

/** The built-in connectors, and their sandboxes, are bundled beside weir.js. */
const HOME = import.meta.dirname;
const SCRIPT = /\.[cm]?js$/;

function builtIn(): string[] {
  return readdirSync(HOME).flatMap((file) => /^(source-[^.]+)\.js$/.exec(file)?.[1] ?? []);
}

/** flow.yaml names a built-in connector as an installed command, so that it suits any machine, and flowctl. */
export function runnable(command: readonly string[]): readonly string[] {
  const [program = "", ...rest] = command;
  return builtIn().includes(program) ? [process.execPath, join(HOME, `${program}.js`), ...rest] : command;
}

export interface NamedConnector {
  name: string;
  /** To be run from the folder that it was asked for. */
  command: string[];
}

/** The connector that a user means by these words, for a flow.yaml in `folder`. */
export function findConnector(words: readonly string[], folder: string): NamedConnector {
  const [first = "", ...rest] = words;
  const known = [first, `source-${first}`].find((name) => builtIn().includes(name));
  if (known) return { name: known, command: [known, ...rest] };

  const isFile = (word: string) => (word.includes("/") || /\.\w+$/.test(word)) && existsSync(word);
  const onPath = (process.env.PATH ?? "").split(delimiter).some((each) => existsSync(join(each, first)));
  if (!isFile(first) && (first === "" || !onPath)) {
    throw new UsageError(`There is no connector or program named "${first}". ${suggest(first, builtIn())}`);
  }
  const command = words.map((word) =>
    isFile(word) && !word.startsWith("/") ? relative(folder, word).replace(/^(?!\.\.\/)/, "./") : word,
  );
  return { name: nameOf(words), command: SCRIPT.test(first) ? ["node", ...command] : command };
}

/** `python3 -m source_books` and `source-books/dist/main.js` both give "source-books". */
function nameOf(words: readonly string[]): string {
  const parts = words.flatMap((word) => word.split("/"));
  const telling =
    parts.findLast((part) => /^source[-_]/.test(part)) ?? parts.findLast((part) => /^\w/.test(part));
  return (telling ?? "connector").replace(/\.\w+$/, "").replace(/[^\p{L}\p{N}]+/gu, "-");
}

/** The program that serves a connector's simulator: NAME.sandbox.js, beside NAME.js. */
export function findSandbox(connector: string): { name: string; path: string } {
  const { name, command } = findConnector([connector], process.cwd());
  const program = command[0] === name && builtIn().includes(name) ? join(HOME, name) : resolve(connector);
  const path = join(dirname(program), `${basename(program).replace(SCRIPT, "")}.sandbox.js`);
  if (existsSync(path)) return { name, path };
  throw new UsageError(
    `${name} has no sandbox: there is no ${basename(path)} beside it. Build its simulator first.`,
  );
}

/** Where a connector's config goes unless the user says. */
export function configPath(
  connector: string,
  { source, config }: { source: string; config?: string },
): string {
  return resolve(config ?? join(dirname(source), `${connector}.config.yaml`));
}
