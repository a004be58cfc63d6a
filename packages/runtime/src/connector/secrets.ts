import { isJsonObject, type Json, type JsonObject, type Redact, redactor } from "@weir/protocol";
import { describing } from "../schema/walk.ts";

/** Hiding anything shorter would garble the text, and so give it away. */
const MIN_LENGTH = 4;

/** Takes secrets out of what a connector says, since one from elsewhere may not do so itself. */
export class Secrets {
  readonly #values = new Set<string>();
  #redact = redactor([]);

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

  readonly redact: Redact = (text) => this.#redact(text);

  #add(value: string): void {
    if (value.length >= MIN_LENGTH) this.#redact = redactor([...this.#values.add(value)]);
  }
}
