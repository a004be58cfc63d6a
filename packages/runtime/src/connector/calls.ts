import type { DiscoveredBinding, JsonObject, LogRecord, Spec } from "@weir/protocol";
import type { ParsedResponse } from "../commit/responses.ts";
import { ConnectorError, SetupError } from "../errors.ts";
import type { Capture, Endpoint, ResolvedBinding } from "../model.ts";
import type { CheckedBinding } from "../reports.ts";
import { compileCollection } from "../schema/collection.ts";
import { type CallOptions, ConnectorProcess } from "./process.ts";
import { captureRequest, validateRequest } from "./requests.ts";

/** Asks a connector to describe its config. */
export async function spec(endpoint: Endpoint, options: CallOptions = {}): Promise<Spec> {
  const connector = await ConnectorProcess.start(endpoint, options);
  try {
    const answer = await connector.spec();
    connector.endInput();
    await connector.finishedQuietly();
    return answer;
  } finally {
    await connector.close();
  }
}

/** Asks a connector what it can capture. */
export async function discover(endpoint: Endpoint, options: CallOptions = {}): Promise<DiscoveredBinding[]> {
  const request = { discover: { connectorType: "LOCAL", config: endpoint.config } };
  return (await call(endpoint, request, "discovered", options)).bindings;
}

/** Has the connector validate a capture's config, credentials and bindings. Throws if it finds fault. */
export async function check(capture: Capture, options: CallOptions = {}): Promise<CheckedBinding[]> {
  const unavailable = new Map<unknown, string>();
  const onLog = (log: LogRecord) => {
    if (log.fields?.unavailable === true) unavailable.set(log.fields.binding, log.message);
    options.onLog?.(log);
  };
  return (await validate(capture, { ...options, onLog })).map(({ name, collection, resourcePath }) => ({
    name,
    collection: collection.name,
    resourcePath,
    unavailable: unavailable.get(name),
  }));
}

/** Validates and applies a capture, as Flow does before it opens one. */
export async function prepare(capture: Capture, options: CallOptions): Promise<ResolvedBinding[]> {
  const bindings = await validate(capture, options);
  const applied = await call(
    capture.endpoint,
    { apply: captureRequest(capture, bindings) },
    "applied",
    options,
  );
  if (applied.actionDescription)
    options.onLog?.({ level: "info", message: "The connector has set up its source." });
  return bindings;
}

async function validate(capture: Capture, options: CallOptions): Promise<ResolvedBinding[]> {
  for (const { collection } of capture.bindings) compileCollection(collection);
  const answer = await call(capture.endpoint, { validate: validateRequest(capture) }, "validated", options);
  if (answer.bindings.length !== capture.bindings.length) {
    throw new ConnectorError(
      `The connector validated ${answer.bindings.length} bindings, but was asked about ${capture.bindings.length}.`,
    );
  }
  const names = new Set<string>();
  return capture.bindings.map((binding, index) => {
    const resourcePath = answer.bindings[index]?.resourcePath ?? [];
    const name = resourcePath.join("/");
    if (names.has(name)) throw new SetupError(`${capture.name} has two bindings of ${name}. Remove one.`);
    names.add(name);
    return { ...binding, resourcePath, name };
  });
}

async function call<Kind extends keyof ParsedResponse>(
  endpoint: Endpoint,
  request: JsonObject,
  kind: Kind,
  options: CallOptions,
): Promise<NonNullable<ParsedResponse[Kind]>> {
  const connector = await ConnectorProcess.start(endpoint, options);
  try {
    await connector.spec();
    connector.send(request);
    connector.endInput();
    const answer = await connector.answer(kind);
    await connector.finishedQuietly();
    return answer;
  } finally {
    await connector.close();
  }
}
