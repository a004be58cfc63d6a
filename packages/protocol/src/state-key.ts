/** The name under which Flow files a binding's state. Raising `backfill` gives a name with no state yet. */
export function encodeStateKey(resourcePath: readonly string[], backfill = 0): string {
  const path = resourcePath
    .join("/")
    .replace(/[^\p{Alphabetic}\p{N}_+.=-]/gu, (character) =>
      Buffer.from(character).toString("hex").toUpperCase().replace(/../g, "%$&"),
    );
  return backfill === 0 ? path : `${path}.v${backfill}`;
}
