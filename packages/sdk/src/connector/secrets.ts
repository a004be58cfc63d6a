import { isJsonObject } from "@weir/protocol";

/** Login tokens are renewed for as long as a run lasts, so only the latest are remembered. */
const MAX_RUNTIME_SECRETS = 100;

/** The values that must never be logged, in the spellings in which a server might echo them. */
export class Secrets {
  readonly #configured: string[] = [];
  #obtained: string[] = [];
  #pattern: RegExp | undefined;

  addConfigured(value: string): void {
    this.#configured.push(value.trim());
    this.#pattern = undefined;
  }

  add(value: string): void {
    if (this.#obtained.includes(value)) return;
    this.#obtained = [...this.#obtained, value].slice(-MAX_RUNTIME_SECRETS);
    this.#pattern = undefined;
  }

  redact(text: string): string {
    this.#pattern ??= patternFor([...this.#configured, ...this.#obtained]);
    return text.replace(this.#pattern, "[redacted]");
  }

  redactFields(fields: Record<string, unknown>): Record<string, unknown> {
    return Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [name, this.#redactValue(value)]),
    );
  }

  #redactValue(value: unknown): unknown {
    if (typeof value === "string") return this.redact(value);
    if (value instanceof Error || value instanceof URL) return this.redact(String(value));
    if (Array.isArray(value)) return value.map((item) => this.#redactValue(item));
    return isJsonObject(value) ? this.redactFields(value) : value;
  }
}

function patternFor(secrets: string[]): RegExp {
  const alternatives = [...new Set(secrets.filter(Boolean).flatMap(spellings))]
    .sort((a, b) => b.length - a.length)
    .map((text) => {
      const literal = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
      // A very short secret would otherwise blank out parts of ordinary words.
      return text.length < 8 ? `(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])` : literal;
    });
  return new RegExp(alternatives.join("|") || "(?!)", "g");
}

function spellings(secret: string): string[] {
  const markup = secret.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const quoted = markup.replaceAll('"', "&quot;");
  const form = new URLSearchParams({ s: secret }).toString().slice(2);
  return [
    secret,
    JSON.stringify(secret).slice(1, -1),
    form,
    encodeURIComponent(Buffer.from(secret).toString()),
    markup,
    ...["&apos;", "&#039;"].map((apostrophe) => quoted.replaceAll("'", apostrophe)),
  ];
}
