import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import type { JsonObject } from "@weir/protocol";
import { replaceFile, toYaml } from "./edit.ts";

/** The checksum tells a file that discovery wrote, and may refresh, from one that a user has edited. */
function stamped(body: string): string {
  const checksum = createHash("sha256").update(body).digest("hex").slice(0, 12);
  return `# "weir discover" refreshes this schema until you edit it. Checksum: ${checksum}\n${body}`;
}

/** Brings a collection's schema file up to date, unless it is the user's. */
export function writeSchemaFile(path: string, schema: JsonObject): "written" | "current" | "edited" {
  const wanted = stamped(toYaml(schema));
  if (existsSync(path)) {
    const text = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
    if (text === wanted) return "current";
    if (text !== stamped(text.slice(text.indexOf("\n") + 1))) return "edited";
  }
  replaceFile(path, wanted);
  return "written";
}
