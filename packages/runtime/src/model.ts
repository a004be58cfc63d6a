import type { JsonObject, LogLevel } from "@weir/protocol";

/** How to start a connector, and what to tell it. */
export interface Endpoint {
  /** The program and its arguments. No shell reads them. */
  command: readonly string[];
  /** The connector's working directory. */
  cwd?: string;
  /** Added to the inherited environment. */
  env?: Readonly<Record<string, string>>;
  config: JsonObject;
  /** Text to keep out of logs and errors, besides the config values that the connector's spec marks secret. */
  secrets?: readonly string[];
  logLevel?: LogLevel;
}

export interface Collection {
  name: string;
  /** JSON pointers. */
  key: readonly string[];
  /** The schema that documents must fit. It refers to no other file. */
  writeSchema: JsonObject;
  readSchema?: JsonObject;
}

export interface Binding {
  resource: JsonObject;
  collection: Collection;
  backfill: number;
}

/** A capture as a catalog resolves it: files read, variables filled in, disabled bindings left out. */
export interface Capture {
  name: string;
  endpoint: Endpoint;
  /** A connector that exits cleanly starts again this long after it was last opened. */
  intervalMs: number;
  bindings: readonly Binding[];
}

/** A connector's answer to `validate`, which stands for as long as the question is the same. */
export interface Validation {
  /** Of the connector's spec and of the request, less its secrets. */
  digest: string;
  resourcePaths: string[][];
}

/** A binding that its connector has validated. */
export interface ResolvedBinding extends Binding {
  /** The connector's identity for the resource, under which its state is filed. */
  resourcePath: string[];
  /** The path, for people. */
  name: string;
}
