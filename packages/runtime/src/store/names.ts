import { createHash } from "node:crypto";

/** PostgreSQL cuts a longer name short. */
const MAX_NAME_BYTES = 63;
const SUFFIX_LENGTH = 8;

export function shortDigest(text: string): string {
  return createHash("sha256").update(JSON.stringify(text)).digest("hex").slice(0, SUFFIX_LENGTH);
}

/** SQL names for `original`, best first. They are in lower case, so that few need quotes. */
export function* sqlNames(original: string): Generator<string, never> {
  const plain = original.toLowerCase().replace(/[^\p{L}\p{N}_]+/gu, "_") || "_";
  if (Buffer.byteLength(plain) <= MAX_NAME_BYTES) yield plain;
  const stem = [...plain.slice(0, 2 * MAX_NAME_BYTES)];
  while (Buffer.byteLength(stem.join("")) > MAX_NAME_BYTES - SUFFIX_LENGTH - 1) stem.pop();
  for (let attempt = ""; ; attempt += "+") yield `${stem.join("")}_${shortDigest(original + attempt)}`;
}
