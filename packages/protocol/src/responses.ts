import type { Json, JsonObject } from "./json.ts";

/** The number by which a connector's `spec` names the capture protocol. */
export const CAPTURE_PROTOCOL = 3032023;

export interface Spec {
  protocol: number;
  configSchema: JsonObject;
  resourceConfigSchema: JsonObject;
  documentationUrl: string;
  resourcePathPointers?: string[];
  oauth2?: JsonObject;
}

export interface DiscoveredBinding {
  recommendedName: string;
  resourceConfig: JsonObject;
  documentSchema: JsonObject;
  key: string[];
  disable?: boolean;
  resourcePath?: string[];
  isFallbackKey?: boolean;
}

export interface StateUpdate {
  updated: Json;
  /** When absent or false, `updated` replaces the whole state. */
  mergePatch?: boolean;
}

/** What a connector writes on stdout, one per line. Flow treats any other field as fatal. */
export type Response =
  | { spec: Spec }
  | { discovered: { bindings?: DiscoveredBinding[] } }
  | { validated: { bindings?: { resourcePath: string[] }[] } }
  | { applied: { actionDescription?: string } }
  | { opened: { explicitAcknowledgements?: boolean } }
  | { captured: { binding?: number; doc: JsonObject } }
  | { sourcedSchema: { binding?: number; documentSchema: JsonObject } }
  | { checkpoint: { state: StateUpdate } };
