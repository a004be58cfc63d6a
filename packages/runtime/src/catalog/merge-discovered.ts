import type { DiscoveredBinding, Spec } from "@weir/protocol";
import { Editor } from "./edit.ts";
import { writeGenerated } from "./generated.ts";
import type { Problem } from "./problems.ts";
import { type CaptureEntry, type Catalog, type CollectionEntry, pathFrom, readMap } from "./read.ts";
import { streamName, unknownStreams } from "./streams.ts";

export interface DiscoveryReport {
  /** Every stream that the connector offers. */
  streams: { name: string; collection: string; added: boolean; disabled: boolean }[];
  /** Collections whose schema files were refreshed. */
  refreshed: string[];
  /** Where flow.yaml and the source disagree, and only the user can decide. */
  warnings: Problem[];
}

/**
 * Adds the streams that are new to a capture's bindings, with their collections. Unlike Flow, it removes no
 * binding and changes no key: a lost permission must not discard a user's edits, nor a new key their rows.
 */
export function mergeDiscovered(
  catalog: Catalog,
  entry: CaptureEntry,
  spec: Spec,
  discovered: DiscoveredBinding[],
): DiscoveryReport {
  const editor = new Editor();
  const warnings = unknownStreams(entry, spec, discovered);
  const report: DiscoveryReport = { streams: [], refreshed: [], warnings };
  const bound = new Map(
    entry.bindings.map((binding, index) => {
      const resource = readMap(entry.place.at("bindings", index, "resource"), binding.resource);
      return [streamName(spec, resource.value), binding];
    }),
  );
  const claim = nameClaims(catalog, entry);

  for (const stream of discovered) {
    const name = streamName(spec, stream.resourceConfig);
    const binding = bound.get(name);
    const target = binding?.target ?? claim(stream.recommendedName);
    const collection = catalog.collections.get(target);
    // A collection that has lost its binding is a stream that the user took out.
    const disabled = binding
      ? binding.disable
      : Boolean(collection || stream.disable || entry.autoDiscover?.addNewBindings === false);
    report.streams.push({ name, collection: target, added: !binding && !collection, disabled });

    if (collection) {
      if (!disabled) refresh(collection, stream, report);
      continue;
    }
    if (!binding) {
      const added = { resource: stream.resourceConfig, target, ...(disabled && { disable: true }) };
      editor.append(entry.place.at("bindings"), added);
    }
    const schema = `schemas/${target.replace(/(?<=^|\/)\.\.(?=\/)/g, "__")}.yaml`;
    writeGenerated(pathFrom(entry.place, schema), stream.documentSchema);
    editor.insert(entry.place.file.root.at("collections"), target, { schema, key: stream.key });
  }
  editor.save();
  return report;
}

function refresh(collection: CollectionEntry, stream: DiscoveredBinding, report: DiscoveryReport): void {
  const { name, key, place } = collection;
  if (!stream.isFallbackKey && key.join() !== stream.key.join()) {
    const message = `The connector keys "${name}" on [${stream.key.join(", ")}]. Your key was kept.`;
    report.warnings.push(place.at("key").problem(message));
  }
  const schema = collection.writeSchema ?? collection.schema;
  if (typeof schema !== "string" || schema.includes("://")) return;
  if (writeGenerated(pathFrom(place, schema), stream.documentSchema)) report.refreshed.push(name);
}

/** Names collections as Flow does, beside their capture, and numbers a name that is in use. */
function nameClaims(
  { captures, collections }: Catalog,
  entry: CaptureEntry,
): (recommended: string) => string {
  const prefix = entry.name.includes("/") ? entry.name.slice(0, entry.name.lastIndexOf("/")) : entry.name;
  const inUse = captures.flatMap(({ name, bindings }) => [name, ...bindings.map(({ target }) => target)]);
  const taken = new Set(inUse.map((name) => name.toLowerCase()));
  const spelling = new Map([...collections.keys()].map((name) => [name.toLowerCase(), name]));
  return (recommended) => {
    const parts = recommended
      .split("/")
      .map((part) => part.match(/[\p{L}\p{N}._-]+/gu)?.join("_"))
      .filter(Boolean);
    const base = `${prefix}/${parts.join("/") || "stream"}`;
    let name = base;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${base}_${count}`;
    taken.add(name.toLowerCase());
    return spelling.get(name.toLowerCase()) ?? name;
  };
}
