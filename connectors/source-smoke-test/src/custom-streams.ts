import { ExactDecimal, type Resource, resource, stringifyJson } from "@weir/sdk";
import * as z from "zod";

type Row = Record<string, unknown>;

/** The types that Flow allows in a key. */
const KEY_TYPES = [z.string(), z.boolean(), z.union([z.int(), z.bigint()]).meta({ type: "integer" })];

function isObject(value: unknown): value is Row {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof ExactDecimal)
  );
}

// Rows pass through untouched, where `z.record` would drop a column named __proto__.
const row = z
  .custom<Row>(isObject, "must be an object")
  .refine((given) => !Object.hasOwn(given, "_meta"), "must not have _meta, which is the runtime's")
  .meta({ type: "object" });

const stream = z
  .object({
    name: z.string().min(1).meta({ title: "Name", description: "A name that no other stream has." }),
    key: z.array(z.string()).nullish().meta({
      title: "Key",
      description: "The fields that identify a row. Without them, rows are keyed by position.",
    }),
    rows: z.array(row).nullish().meta({ title: "Rows", description: "The stream's rows, as JSON objects." }),
  })
  .transform(({ name, key, rows }) => ({ name, key: key ?? [], rows: rows ?? [] }))
  .superRefine(({ key, rows }, context) => {
    const refuse = (message: string) => context.addIssue({ code: "custom", path: ["key"], message });
    const unfit = key.find((field) => !keyType(rows, field));
    if (unfit !== undefined) {
      return refuse(
        `"${unfit}" must be a string in every row, an integer in every row or a boolean in every row`,
      );
    }
    const distinct = new Set(rows.map((each) => stringifyJson(key.map((field) => each[field]))));
    if (key.length > 0 && distinct.size < rows.length) refuse("must be different in every row");
  });

export const customStreams = z.array(stream);

export function customStream({ name, key, rows }: z.output<typeof stream>): Resource {
  const [first, ...rest] = key;
  return resource({
    name,
    document: z.looseObject(
      Object.fromEntries(key.map((field) => [field, keyType(rows, field) ?? z.never()])),
    ),
    key: first === undefined ? undefined : [first, ...rest],
    async *fetchSnapshot() {
      yield { docs: rows };
    },
  });
}

function keyType(rows: Row[], field: string): z.ZodType | undefined {
  return KEY_TYPES.find((type) => rows.every((each) => type.safeParse(each[field]).success));
}
