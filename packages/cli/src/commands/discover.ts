import { existsSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { discover, spec } from "@weir/runtime";
import {
  addCapture,
  CatalogError,
  configTemplate,
  type DiscoveryReport,
  formatProblem,
  mergeDiscovered,
  pathFrom,
  readCatalog,
  readOrStartCatalog,
  replaceFile,
  shownPath,
} from "@weir/runtime/catalog";
import { callOptions, chooseByName, chooseCaptures, endpointOf, specOf } from "../captures.ts";
import { warn } from "../display/log.ts";
import { printJson, stdout } from "../display/output.ts";
import { plural, printable } from "../display/text.ts";
import { EXIT, type ExitCode, UsageError } from "../exit.ts";
import type { ConnectorOptions } from "../options.ts";
import { configPath, findConnector, runnable } from "../programs.ts";

const MAX_LISTED = 12;

type Options = ConnectorOptions & { config?: string; interval?: string };

interface Outcome extends Partial<DiscoveryReport> {
  capture: string;
  /** A config that was written just now, and has yet to be filled in. */
  configToFill?: string;
}

export async function discoverCommand(words: string[], options: Options): Promise<ExitCode> {
  const names =
    words.length > 0
      ? await capturesOf(words, options)
      : chooseCaptures(readCatalog(options.source), options).map(({ name }) => name);
  const outcomes: Outcome[] = [];
  for (const name of names) {
    const outcome = await discoverCapture(name, options);
    outcomes.push(outcome);
    if (!options.json) show(outcome, options);
  }
  if (options.json) printJson({ ok: true, captures: outcomes });
  return EXIT.ok;
}

/** The captures in flow.yaml that use this connector. One is added if there is none. */
async function capturesOf(words: string[], options: Options): Promise<string[]> {
  const folder = dirname(resolve(options.source));
  const connector = findConnector(words, folder);
  const catalog = readOrStartCatalog(options.source);
  const name = options.capture ?? `${connector.name.replace(/^source-/, "")}/${connector.name}`;
  const existing = catalog.captures.filter(
    (entry) =>
      entry.name === name ||
      (!options.capture && entry.endpoint.local.command.join() === connector.command.join()),
  );
  for (const { name, place, endpoint } of existing) {
    const { config } = endpoint.local;
    if (
      options.config &&
      (typeof config !== "string" || pathFrom(place, config) !== resolve(options.config))
    ) {
      throw new UsageError(
        `${name} has another config. Change it in flow.yaml, or add a capture with --capture.`,
      );
    }
  }
  if (existing.length > 0) return existing.map((entry) => entry.name);
  // A program that is no connector must not end up in flow.yaml.
  const here = findConnector(words, process.cwd());
  await spec({ command: runnable(here.command), config: {} }, callOptions(name, options));
  const config = relative(folder, configPath(connector.name, options));
  addCapture(catalog, name, { command: connector.command, config });
  return [name];
}

async function discoverCapture(name: string, options: Options): Promise<Outcome> {
  const entryIn = ({ captures }: ReturnType<typeof readCatalog>) => chooseByName("capture", name, captures);
  const entry = entryIn(readCatalog(options.source));
  const connectorSpec = await specOf(entry, options);
  const { config } = entry.endpoint.local;
  const path =
    typeof config === "string" && !config.includes("://") ? pathFrom(entry.place, config) : undefined;
  if (path && !existsSync(path)) {
    const connector = name.slice(name.lastIndexOf("/") + 1);
    replaceFile(path, configTemplate(connector, connectorSpec.configSchema), 0o600);
    try {
      endpointOf(entry, connectorSpec, options);
    } catch (error) {
      if (error instanceof CatalogError) return { capture: name, configToFill: shownPath(path) };
      throw error;
    }
  }
  const discovered = await discover(endpointOf(entry, connectorSpec, options), callOptions(name, options));
  for (const { resourceConfig } of discovered) {
    if (options.interval && resourceConfig.interval !== undefined) resourceConfig.interval = options.interval;
  }
  // Discovery can take minutes, and the user may have saved an edit meanwhile.
  const catalog = readCatalog(options.source);
  return { capture: name, ...mergeDiscovered(catalog, entryIn(catalog), connectorSpec, discovered) };
}

function show(
  { capture, configToFill, streams = [], refreshed = [], warnings = [] }: Outcome,
  options: Options,
) {
  if (configToFill) {
    stdout.line(`Wrote ${stdout.paint("bold", configToFill)}. Fill it in, then run this command again.`);
    return;
  }
  for (const warning of warnings) warn(formatProblem(warning), options);
  const added = streams.filter((stream) => stream.added);
  const off = streams.filter((stream) => stream.disabled);
  const news = added.length > 0 ? `Added ${added.length} to ${options.source}.` : "None is new.";
  stdout.line(`${stdout.paint("bold", capture)} has ${plural(streams.length, "stream")}. ${news}`);
  list(
    "Added",
    added.filter(({ disabled }) => !disabled).map(({ name }) => name),
  );
  list(
    "Disabled",
    off.map(({ name }) => name),
  );
  list("Schema refreshed", refreshed);
  if (added.length > 0) stdout.line(`Next: ${stdout.paint("cyan", "weir run")}`);
}

function list(title: string, names: string[]): void {
  if (names.length === 0) return;
  const more = names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : "";
  const lines =
    printable(`${title}: ${names.slice(0, MAX_LISTED).join(", ")}${more}`).match(/\S.{0,75}(?= |$)|\S+/g) ??
    [];
  stdout.line(`  ${lines.join("\n    ")}`);
}
