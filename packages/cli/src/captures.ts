import type { Spec } from "@weir/protocol";
import { type CallOptions, type Capture, type Endpoint, SetupError, spec } from "@weir/runtime";
import {
  type CaptureEntry,
  type Catalog,
  CatalogError,
  enabledBindings,
  formatProblem,
  readCatalog,
  resolveCapture,
  resolveEndpoint,
  resolveProgram,
  shownPath,
  suggest,
} from "@weir/runtime/catalog";
import { warn, writeLog } from "./display/log.ts";
import { UsageError } from "./exit.ts";
import { interrupt } from "./interrupt.ts";
import type { CatalogOptions, ConnectorOptions } from "./options.ts";
import { runnable } from "./programs.ts";

export interface Prepared {
  entry: CaptureEntry;
  spec: Spec;
  capture: Capture;
}

/** How the runtime is to call a connector for one answer. Its last error is thrown, so only warnings are shown. */
export function callOptions(name: string, options: ConnectorOptions): CallOptions {
  return {
    signal: interrupt,
    answerTimeoutMs: options.timeout && options.timeout * 1000,
    onLog(log) {
      if (options.verbose) writeLog(name, log, options);
      else if (log.level === "warn" && !log.fields?.unavailable) warn(log.message, options);
    },
  };
}

/** The captures that `--capture` selects, or all of them. */
export function chooseCaptures({ captures, file }: Catalog, { capture }: CatalogOptions): CaptureEntry[] {
  if (captures.length === 0) {
    throw new UsageError(`${shownPath(file.path)} has no captures. Add one with "weir discover CONNECTOR".`);
  }
  return capture === undefined ? captures : [chooseByName("capture", capture, captures)];
}

/** The item with this name, or the only one for which it is an alias or the last part of its name. */
export function chooseByName<Item extends { name: string; table?: string }>(
  kind: string,
  wanted: string,
  items: readonly Item[],
): Item {
  const aliases = ({ name, table = name }: Item) => [name, table, name.slice(name.lastIndexOf("/") + 1)];
  const matches = items.filter((item) =>
    aliases(item).some((each) => each.toLowerCase() === wanted.toLowerCase()),
  );
  const match = matches.length === 1 ? matches[0] : matches.find(({ name }) => name === wanted);
  if (match) return match;
  if (matches.length > 1) {
    throw new UsageError(
      `"${wanted}" could be ${matches.map(({ name }) => name).join(" or ")}. Give the whole name.`,
    );
  }
  const known = items.map((item) => aliases(item)[wanted.includes("/") ? 0 : 2] ?? item.name);
  throw new UsageError(`There is no ${kind} named "${wanted}". ${suggest(wanted, known)}`);
}

export async function specOf(entry: CaptureEntry, options: ConnectorOptions): Promise<Spec> {
  const program = resolveProgram(entry);
  try {
    return await spec({ ...program, command: runnable(program.command) }, callOptions(entry.name, options));
  } catch (error) {
    // The program could not even be started, which is a mistake in flow.yaml.
    throw error instanceof SetupError
      ? entry.place.at("endpoint", "local", "command").error(error.message)
      : error;
  }
}

export function endpointOf(entry: CaptureEntry, connectorSpec: Spec, options: ConnectorOptions): Endpoint {
  const { endpoint, warnings } = resolveEndpoint(entry, connectorSpec);
  for (const warning of warnings) warn(formatProblem(warning), options);
  return { ...endpoint, command: runnable(endpoint.command) };
}

/** The chosen captures that have something to capture, with every file read and checked. No API is called. */
export async function prepareCaptures(options: ConnectorOptions): Promise<Prepared[]> {
  const catalog = readCatalog(options.source);
  const prepared: Prepared[] = [];
  const entries = chooseCaptures(catalog, options);
  const idle = entries.filter((entry) => enabledBindings(entry).length === 0);
  const problems = idle.map(({ name, place, bindings }) =>
    place.problem(
      bindings.length === 0
        ? `${name} has no bindings. Fill in its config, then run "weir discover".`
        : `${name} has no enabled binding. Remove a "disable: true".`,
    ),
  );
  if (idle.length === entries.length) throw new CatalogError(problems);
  for (const problem of problems) warn(formatProblem(problem), options);
  for (const entry of entries.filter((each) => !idle.includes(each))) {
    const connectorSpec = await specOf(entry, options);
    const endpoint = endpointOf(entry, connectorSpec, options);
    prepared.push({
      entry,
      spec: connectorSpec,
      capture: resolveCapture(catalog, entry, connectorSpec, endpoint),
    });
  }
  return prepared;
}
