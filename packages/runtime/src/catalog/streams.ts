import { type DiscoveredBinding, type JsonObject, type Spec, stringifyJson } from "@weir/protocol";
import { tokensOf, valueAt } from "../schema/walk.ts";
import { type Problem, suggest } from "./problems.ts";
import { type CaptureEntry, enabledBindings, readMap } from "./read.ts";

/** What identifies a resource among its connector's, such as "candidates" or "public/users". */
export function streamName({ resourcePathPointers = [] }: Spec, resource: JsonObject): string {
  const named = resource.name ?? resource.stream;
  if (resourcePathPointers.length === 0) return typeof named === "string" ? named : stringifyJson(resource);
  return resourcePathPointers.map((pointer) => valueAt(resource, tokensOf(pointer)) ?? "").join("/");
}

/** The enabled bindings whose streams the connector does not offer, each with the nearest that it does. */
export function unknownStreams(entry: CaptureEntry, spec: Spec, discovered: DiscoveredBinding[]): Problem[] {
  const offered = discovered.map(({ resourceConfig }) => streamName(spec, resourceConfig));
  return enabledBindings(entry).flatMap((binding) => {
    const { value, place } = readMap(binding.place.at("resource"), binding.resource);
    const name = streamName(spec, value);
    if (offered.includes(name)) return [];
    const field = tokensOf(spec.resourcePathPointers?.at(-1) ?? "");
    const message = `The connector offers no stream named "${name}" to these credentials. ${suggest(name, offered)}`;
    return [place.at(...field).problem(message)];
  });
}
