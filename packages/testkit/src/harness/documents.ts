import { isTombstone, type Json, type JsonObject, stringifyJson } from "@weir/protocol";
import { tokensOf, valueAt } from "@weir/runtime/commit";

/** The values of a document's key, given as JSON pointers. */
export function keyOf(doc: JsonObject, pointers: readonly string[]): (Json | undefined)[] {
  return pointers.map((pointer) => valueAt(doc, tokensOf(pointer)));
}

/** The latest version of each row that has not been deleted, in key order. */
export function reduceDocuments(docs: readonly JsonObject[], pointers: readonly string[]): JsonObject[] {
  const rows = new Map<string, { key: (Json | undefined)[]; doc: JsonObject }>();
  for (const doc of docs) {
    const key = keyOf(doc, pointers);
    if (isTombstone(doc)) rows.delete(stringifyJson(key));
    else rows.set(stringifyJson(key), { key, doc });
  }
  return [...rows.values()].sort((a, b) => compareKeys(a.key, b.key)).map((row) => row.doc);
}

function compareKeys(a: (Json | undefined)[], b: (Json | undefined)[]): number {
  const index = a.findIndex((part, position) => part !== b[position]);
  return (a[index] ?? "") < (b[index] ?? "") ? -1 : 1;
}
