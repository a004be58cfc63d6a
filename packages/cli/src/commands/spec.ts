import { spec } from "@weir/runtime";
import { readCatalog } from "@weir/runtime/catalog";
import { callOptions, chooseCaptures, specOf } from "../captures.ts";
import { printJson, stdout } from "../display/output.ts";
import { EXIT, type ExitCode, UsageError } from "../exit.ts";
import type { ConnectorOptions } from "../options.ts";
import { findConnector, runnable } from "../programs.ts";

export async function specCommand(words: string[], options: ConnectorOptions): Promise<ExitCode> {
  const found = await (words.length > 0 ? ofProgram(words, options) : ofCapture(options));
  printJson(found, stdout, options.json ? undefined : 2);
  return EXIT.ok;
}

function ofProgram(words: string[], options: ConnectorOptions) {
  const { name, command } = findConnector(words, process.cwd());
  return spec({ command: runnable(command), config: {} }, callOptions(name, options));
}

function ofCapture(options: ConnectorOptions) {
  const entries = chooseCaptures(readCatalog(options.source), options);
  if (entries[0] && entries.length === 1) return specOf(entries[0], options);
  throw new UsageError(`Choose a capture with --capture: ${entries.map(({ name }) => name).join(", ")}.`);
}
