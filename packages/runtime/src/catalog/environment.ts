import { isJsonObject, type Json, type JsonObject } from "@weir/protocol";
import type { Problem } from "./problems.ts";
import type { Place } from "./yaml-file.ts";

// Only a whole value counts, so a password that happens to hold "${" needs no escaping.
const REFERENCE = /^\$\{([A-Za-z_]\w*)\}$/;

/** A copy of `fields` in which each value of the form `${NAME}` is that variable's text. */
export function fillFromEnvironment(
  fields: JsonObject,
  place: Place,
  env: NodeJS.ProcessEnv,
): { filled: JsonObject; taken: string[]; unset: Problem[] } {
  const unset: Problem[] = [];
  const taken: string[] = [];

  const fillFields = (object: JsonObject, place: Place): JsonObject =>
    Object.fromEntries(
      Object.entries(object).map(([name, value = null]) => [name, fill(value, place.at(name))]),
    );

  function fill(value: Json, place: Place): Json {
    if (isJsonObject(value)) return fillFields(value, place);
    if (Array.isArray(value)) return value.map((item, index) => fill(item, place.at(index)));
    const variable = typeof value === "string" ? REFERENCE.exec(value)?.[1] : undefined;
    if (variable === undefined) return value;
    const text = env[variable];
    if (text) taken.push(text);
    else
      unset.push(
        place.problem(`${variable} is not set. Export it, or write the value of ${place.label} here.`),
      );
    return text || value;
  }

  return { filled: fillFields(fields, place), taken, unset };
}
