import { isJsonObject, type JsonObject } from "@weir/protocol";

/** The config's values that its schema marks as secret. Apart from the SDK's own search, which is on trial. */
export function configSecrets(schema: JsonObject, config: unknown): string[] {
  const names = new Set<string>();
  JSON.stringify(schema, (name, node) => {
    if (isJsonObject(node) && node.secret === true) names.add(name);
    return node;
  });
  const secrets: string[] = [];
  JSON.stringify(config, (name, value) => {
    if (names.has(name) && typeof value === "string") secrets.push(value);
    return value;
  });
  return secrets;
}

/** Quotes the first line that holds a secret, as it is or as a URL would spell it. */
export function findLeak(lines: readonly string[], secrets: Iterable<string>): string | undefined {
  const text = lines.join("\n");
  for (const secret of secrets) {
    const spellings = [JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret)];
    const found = secret && spellings.find((spelling) => text.includes(spelling));
    if (found) return `"${secret}" is in ${lines.find((line) => line.includes(found))}`;
  }
}
