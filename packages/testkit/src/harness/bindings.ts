import { type DiscoveredBinding, encodeStateKey, type JsonObject } from "@weir/protocol";

/** A stream to capture: its resource config, and what a catalog would add. */
export interface BindingOptions {
  name: string;
  /** By default, the one that discovery suggests. */
  interval?: string;
  schedule?: string;
  allow_mass_delete?: boolean;
  /** Raise it to read the stream again. */
  backfill?: number;
  /** The collection's key, as JSON pointers. By default, the discovered one. */
  key?: string[];
}

/** A binding as a runtime sends it. The collection is missing for a stream that discovery has not listed. */
export interface BoundStream {
  name: string;
  resourceConfig: JsonObject;
  backfill: number;
  stateKey: string;
  collection?: { name: string; key: string[] };
}

export function streamName(discovered: DiscoveredBinding): string {
  return String(discovered.resourceConfig.name);
}

/** With nothing wanted in particular, binds every stream that is discovered as enabled. */
export function bindStreams(
  wanted: readonly (string | BindingOptions)[] | undefined,
  discovered: ReadonlyMap<string, DiscoveredBinding>,
): BoundStream[] {
  const enabled = [...discovered.values()].filter((each) => !each.disable).map(streamName);
  return (wanted ?? enabled).map((each) => {
    const options: BindingOptions = typeof each === "string" ? { name: each } : each;
    const { name } = options;
    const { backfill = 0, key = discovered.get(name)?.key, ...given } = options;
    return {
      name,
      resourceConfig: { ...discovered.get(name)?.resourceConfig, ...given },
      backfill,
      stateKey: encodeStateKey([name], backfill),
      collection: key && { name, key },
    };
  });
}
