import { isJsonObject, type JsonObject } from "./json.ts";

/** Whether a document says that its row was deleted. */
export function isTombstone(doc: JsonObject): boolean {
  return isJsonObject(doc._meta) && doc._meta.op === "d";
}
