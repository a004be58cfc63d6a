import { createHash } from "node:crypto";

/** Documents by a digest of their content, whatever the order of their fields. `_meta` is not the source's. */
function digests(documents: object[]): string[] {
  const sorted = (name: string, value: unknown) => {
    if (name === "_meta") return undefined;
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return documents.map((document) =>
    createHash("sha256").update(JSON.stringify(document, sorted)).digest("hex"),
  );
}

/** How many documents have no exact match on the other side. An edited row counts once on each. */
export function compare(source: object[], copy: object[]): { onlyInSource: number; onlyInCopy: number } {
  const surplus = new Map<string, number>();
  for (const digest of digests(source)) surplus.set(digest, (surplus.get(digest) ?? 0) + 1);
  for (const digest of digests(copy)) surplus.set(digest, (surplus.get(digest) ?? 0) - 1);
  const total = (sign: number) =>
    [...surplus.values()].reduce((sum, each) => sum + Math.max(each * sign, 0), 0);
  return { onlyInSource: total(1), onlyInCopy: total(-1) };
}
