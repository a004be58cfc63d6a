import { createHash } from "node:crypto";
import { encodeStateKey, type JsonObject, stringifyJson } from "@weir/protocol";
import type { Binding, Capture, ResolvedBinding } from "../model.ts";

function bindingSpec({ resource, collection, backfill }: Binding): JsonObject {
  const { name, key, writeSchema, readSchema } = collection;
  return {
    resourceConfig: resource,
    collection: { name, key, writeSchema, readSchema, uuidPtr: "/_meta/uuid" },
    backfill: backfill || undefined,
  };
}

export function validateRequest({ name, endpoint, bindings }: Capture): JsonObject {
  return { name, connectorType: "LOCAL", config: endpoint.config, bindings: bindings.map(bindingSpec) };
}

/** What `apply` and `open` have in common. */
export function captureRequest(capture: Capture, bindings: readonly ResolvedBinding[]): JsonObject {
  const specs = bindings.map((binding) => ({
    ...bindingSpec(binding),
    resourcePath: binding.resourcePath,
    stateKey: encodeStateKey(binding.resourcePath, binding.backfill),
  }));
  return {
    capture: {
      ...validateRequest(capture),
      bindings: specs,
      intervalSeconds: Math.ceil(capture.intervalMs / 1000),
    },
    version: createHash("sha256").update(stringifyJson(specs)).digest("hex").slice(0, 16),
  };
}
