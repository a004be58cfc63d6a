import { isJsonObject, type Json, type JsonObject } from "@weir/protocol";
import { describing } from "../schema/walk.ts";

/** Hiding anything shorter would garble the text, and so give it away. */
const MIN_LENGTH = 4;

/** Takes secrets out of what a connector says, since one from elsewhere may not do so itself. */
export class Secrets {
  #forms: string[] = [];

  constructor(values: readonly string[] = []) {
    for (const value of values) this.#add(value);
  }

  /** Adds the values of `config` that its schema marks as secret. */
  learn(schema: JsonObject, config: Json | undefined, path: string[] = [], inSecret = false): void {
    const isSecret =
      inSecret || describing(schema, path).some((each) => each.schema.secret ?? each.schema.airbyte_secret);
    if (isJsonObject(config) || Array.isArray(config)) {
      for (const [name, value] of Object.entries(config))
        this.learn(schema, value, [...path, name], isSecret);
    } else if (isSecret && config && config !== true) this.#add(String(config));
  }

  readonly redact = (text: string): string =>
    this.#forms.reduce((rest, form) => rest.replaceAll(form, "[redacted]"), text);

  redactFields(fields: JsonObject): JsonObject {
    const clean = (value: Json | undefined): Json | undefined => {
      if (typeof value === "string") return this.redact(value);
      if (Array.isArray(value)) return value.map((item) => clean(item) ?? null);
      return isJsonObject(value) ? this.redactFields(value) : value;
    };
    return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, clean(value)]));
  }

  #add(value: string): void {
    if (value.length < MIN_LENGTH) return;
    const forms = [
      value,
      JSON.stringify(value).slice(1, -1),
      encodeURIComponent(Buffer.from(value).toString()),
    ];
    // Longest first, or a secret that holds another would be left in part.
    this.#forms = [...new Set([...this.#forms, ...forms])].sort((a, b) => b.length - a.length);
  }
}
