import { InvalidArgumentError, Option } from "commander";

export interface CatalogOptions {
  source: string;
  capture?: string;
  json?: boolean;
}

export interface ConnectorOptions extends CatalogOptions {
  /** Seconds. */
  timeout?: number;
  verbose?: boolean;
}

export interface StoreOptions extends CatalogOptions {
  store?: string;
}

const MAX_TIMEOUT_SECONDS = 86_400;

export function wholeNumber(max = Number.MAX_SAFE_INTEGER) {
  return (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1${max < 1e15 ? ` to ${max}` : " up"}.`);
  };
}

export function isoDuration(text: string): string {
  if (/^P(?!$)(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+S)?)?$/.test(text)) return text;
  throw new InvalidArgumentError("Give an ISO 8601 duration, such as PT30S, PT5M or P1D.");
}

/** The flags that several commands share. */
export const FLAGS = {
  source: () => new Option("--source <file>", "the catalog").default("flow.yaml"),
  capture: () => new Option("--capture <name>", "only this capture"),
  store: () =>
    new Option(
      "--store <file-or-url>",
      "SQLite file or postgres:// URL; weir.db beside the catalog by default",
    ).env("WEIR_STORE"),
  config: () =>
    new Option("--config <file>", "the config; CONNECTOR.config.yaml beside the catalog by default"),
  timeout: () =>
    new Option("--timeout <seconds>", "how long a connector may take to answer a request").argParser(
      wholeNumber(MAX_TIMEOUT_SECONDS),
    ),
  verbose: () => new Option("-v, --verbose", "show all of the connector's logs"),
  json: () => new Option("--json", "print results, logs and errors as JSON"),
};
