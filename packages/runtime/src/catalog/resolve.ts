import { dirname } from "node:path";
import type { Spec } from "@weir/protocol";
import { SetupError } from "../errors.ts";
import type { Capture, Collection, Endpoint } from "../model.ts";
import { compileCollection } from "../schema/collection.ts";
import { checkForm } from "./check-form.ts";
import { fillFromEnvironment } from "./environment.ts";
import { type Problem, throwProblems } from "./problems.ts";
import { type CaptureEntry, type Catalog, type CollectionEntry, enabledBindings, readMap } from "./read.ts";
import { streamName } from "./streams.ts";

/** How to start a capture's connector, with no config: enough to ask for its spec. */
export function resolveProgram(
  { endpoint: { local }, shards, place }: CaptureEntry,
  env = process.env,
): Endpoint {
  const { filled, taken, unset } = fillFromEnvironment(local.env, place.at("endpoint", "local", "env"), env);
  throwProblems(unset);
  return {
    command: local.command,
    cwd: dirname(place.file.path),
    env: Object.fromEntries(Object.entries(filled).map(([name, value]) => [name, String(value)])),
    config: {},
    secrets: taken,
    logLevel: shards.logLevel,
  };
}

/** Reads a capture's config, fills it in from the environment, and checks it against the connector's spec. */
export function resolveEndpoint(
  entry: CaptureEntry,
  spec: Spec,
  env = process.env,
): { endpoint: Endpoint; warnings: Problem[] } {
  const { value, place } = readMap(
    entry.place.at("endpoint", "local", "config"),
    entry.endpoint.local.config,
  );
  if (value.sops) {
    const remedy = 'Decrypt it, or move the secrets into environment variables and use "sops exec-env".';
    throw place.at("sops").error(`Weir does not read configs that are encrypted with sops. ${remedy}`);
  }
  const { filled: config, taken, unset } = fillFromEnvironment(value, place, env);
  const { problems, warnings } = checkForm(spec.configSchema, config, place);
  throwProblems([...unset, ...problems.filter(({ line }) => !unset.some((each) => each.line === line))]);
  const program = resolveProgram(entry, env);
  return { endpoint: { ...program, config, secrets: [...(program.secrets ?? []), ...taken] }, warnings };
}

/** A capture that is ready to run. Throws a `CatalogError` if a resource or a collection would be refused. */
export function resolveCapture(
  catalog: Catalog,
  entry: CaptureEntry,
  spec: Spec,
  endpoint: Endpoint,
): Capture {
  const problems: Problem[] = [];
  const streams = new Set<string>();
  const bindings = enabledBindings(entry).flatMap(({ resource: given, target, backfill, place }) => {
    const read = readMap(place.at("resource"), given);
    const { _meta, ...resource } = read.value;
    // Flow's own `_meta` keeps a resource's schema open, but no other stranger belongs in it.
    const findings = checkForm(spec.resourceConfigSchema, resource, read.place);
    problems.push(...findings.problems, ...findings.warnings);
    const stream = streamName(spec, resource);
    if (streams.has(stream) && spec.resourcePathPointers?.length) {
      problems.push(place.problem(`"${stream}" is bound twice. Remove or disable one of its bindings.`));
    }
    streams.add(stream);
    const collection = catalog.collections.get(target);
    return collection ? [{ resource, backfill, collection: resolveCollection(collection) }] : [];
  });
  throwProblems(problems);
  return { name: entry.name, endpoint, intervalMs: entry.interval, bindings };
}

function resolveCollection({
  name,
  key,
  place,
  schema,
  writeSchema,
  readSchema,
}: CollectionEntry): Collection {
  const written = schema ?? writeSchema;
  if (written === undefined || (schema ? writeSchema || readSchema : !readSchema)) {
    throw place.error(`Give "${name}" either a "schema", or both a "writeSchema" and a "readSchema".`);
  }
  const collection: Collection = {
    name,
    key,
    writeSchema: readMap(place.at(schema ? "schema" : "writeSchema"), written).value,
    readSchema: readSchema ? readMap(place.at("readSchema"), readSchema).value : undefined,
  };
  try {
    compileCollection(collection);
  } catch (error) {
    throw error instanceof SetupError ? place.error(error.message) : error;
  }
  return collection;
}
