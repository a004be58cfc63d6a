import { type JsonObject, stringifyJson } from "@weir/protocol";
import { Form } from "./form.ts";

const COMMENT_LINE = /\S.{0,92}(?= |$)|\S+/g;
const MAX_DEPTH = 4;
const PLACEHOLDERS: Record<string, string> = { number: "0", integer: "0", boolean: "false", array: "[]" };

/**
 * A config for the user to complete, with the spec's descriptions as comments. Secrets refer to
 * environment variables, and optional settings are commented out at their defaults.
 */
export function configTemplate(connector: string, schema: JsonObject): string {
  const prefix = connector.replace(/^source-/, "");
  const variable = (name: string) => `${prefix}_${name}`.toUpperCase().replace(/[^A-Z0-9]+/g, "_");

  function fields(form: Form, depth: number, enabled: boolean): string[] {
    return form.names.flatMap((name) => {
      const field = form.field(name);
      const active = enabled && (form.requires(name) || field.schema.const !== undefined);
      const key = /^[a-z_][\w-]*$/i.test(name) ? name : JSON.stringify(name);
      const setting =
        field.names.length === 0 || depth === MAX_DEPTH
          ? [`${key}: ${example(field, name)}`]
          : [`${key}:`, ...fields(field, depth + 1, active).map((line) => `  ${line}`)];
      return [
        ...(depth === 0 ? [""] : []),
        ...comment(field.schema).map((line) => `# ${line}`),
        ...(enabled && !active ? setting.map((line) => `# ${line}`) : setting),
      ];
    });
  }

  function example({ schema, types: [type = "string"], secret }: Form, name: string): string {
    const given = schema.const ?? schema.default ?? (Array.isArray(schema.enum) ? schema.enum[0] : undefined);
    if (given !== undefined && given !== null) return stringifyJson(given);
    if (type !== "string") return PLACEHOLDERS[type] ?? "{}";
    return secret ? `'\${${variable(name).replace(/^(?=\d)/, "_")}}'` : "''";
  }

  return [
    `# Config for ${connector}. It may hold secrets, so keep it out of version control.`,
    `# A value of the form '\${NAME}' is read from that environment variable. Export the variable, or`,
    "# write the value between the single quotes. Settings that are commented out are optional.",
    ...fields(new Form(schema), 0, true),
    "",
  ].join("\n");
}

function comment({ title, description = title, enum: choices }: JsonObject): string[] {
  const among = Array.isArray(choices) && choices.length > 1 ? ` One of: ${choices.join(", ")}.` : "";
  const text = `${description ?? ""}${among}`.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return text.match(COMMENT_LINE) ?? [];
}
