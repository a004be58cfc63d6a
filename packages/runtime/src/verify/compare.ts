import { isJsonObject, type Json } from "@weir/protocol";
import { parseDocument, parseStored } from "../commit/transaction.ts";
import type { CompiledCollection } from "../schema/collection.ts";

/** A row's document as text, or null where there is no row. */
export type Version = string | null;

function same(one: Json | undefined, other: Json | undefined): boolean {
  if (Array.isArray(one) && Array.isArray(other)) {
    return one.length === other.length && one.every((item, index) => same(item, other[index]));
  }
  if (isJsonObject(one) && isJsonObject(other)) return differingMembers(one, other).length === 0;
  if (typeof one !== "object" || typeof other !== "object" || !one || !other) return one === other;
  return one.constructor === other.constructor && String(one) === String(other);
}

function differingMembers(one: object, other: object): string[] {
  const [first, second] = [new Map(Object.entries(one)), new Map(Object.entries(other))];
  const names = new Set([...first.keys(), ...second.keys()]);
  return [...names].filter((name) => !same(first.get(name), second.get(name)));
}

/** The top-level fields that would change if `newer` were captured over `older`. `_meta` is not data. */
export function changedFields({ reducer }: CompiledCollection, older: string, newer: string): string[] {
  if (older === newer) return [];
  const [before, doc] = [parseStored(older), parseDocument(newer)];
  const after = reducer.reductionFor(doc) === "merge" ? reducer.merge(before, doc) : doc;
  return differingMembers(before, after).filter((name) => name !== "_meta");
}

export function differs(collection: CompiledCollection, older: Version, newer: Version): boolean {
  if (older === null || newer === null) return older !== newer;
  return changedFields(collection, older, newer).length > 0;
}
