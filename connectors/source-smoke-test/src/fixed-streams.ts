import { ExactDecimal, type Resource, resource } from "@weir/sdk";
import * as z from "zod";

/** A stream whose rows never change. They are keyed on `id`, which counts from 1. */
function fixed<Shape extends z.ZodRawShape>(
  name: string,
  description: string,
  shape: Shape,
  rows: z.input<z.ZodObject<Shape>>[],
): Resource {
  return resource({
    name,
    document: z.looseObject({ id: z.int() }).extend<z.ZodRawShape>(shape).describe(description),
    key: ["id"],
    async *fetchSnapshot() {
      yield { docs: rows.map((row, index) => ({ id: index + 1, ...row })) };
    },
  });
}

function columns<Value>(names: string[], make: (name: string) => Value): Record<string, Value> {
  return Object.fromEntries(names.map((name) => [name, make(name)]));
}

const decimal = (text: string) => new ExactDecimal(text);

const AWKWARD_COLUMNS = [
  ...["name", "Name", "NAME", "camelCase"],
  ...["with space", " padded ", "with.dot", "with-dash", "with/slash~tilde", `"double" and 'single'`],
  ...["select", "from", "order", "group", "1st", "größe", "long_".repeat(16)],
];
const WIDE_COLUMNS = Array.from({ length: 49 }, (_, index) => `column_${String(index + 1).padStart(2, "0")}`);

export const fixedStreams: Resource[] = [
  fixed(
    "basic_types",
    "Strings, integers, numbers and booleans.",
    { text: z.string(), integer: z.int(), number: z.number(), flag: z.boolean() },
    [
      { text: "plain", integer: 42, number: 3.25, flag: true },
      { text: "", integer: 0, number: 0, flag: false },
      { text: "00123", integer: -7, number: -0.5, flag: true },
    ],
  ),
  fixed(
    "timestamps",
    "Dates and times with offsets, fractions down to nanoseconds, and extreme years.",
    { date: z.iso.date(), instant: z.iso.datetime({ offset: true }), local: z.string() },
    [
      { date: "2024-02-29", instant: "2024-02-29T12:30:00Z", local: "2024-02-29T12:30:00" },
      { date: "1970-01-01", instant: "1970-01-01T00:00:00.000001Z", local: "1970-01-01T00:00:00" },
      { date: "1969-12-31", instant: "1969-12-31T23:59:59.123456789+05:45", local: "2024-03-10T02:30:00" },
      { date: "0001-01-01", instant: "0001-01-01T00:00:00Z", local: "0001-01-01T00:00:00" },
      { date: "9999-12-31", instant: "9999-12-31T23:59:59.999999Z", local: "9999-12-31T23:59:59" },
    ],
  ),
  fixed(
    "extreme_numbers",
    "Integers beyond 2^53 and 2^64, decimals that a double would round, and the largest and smallest floats.",
    { integer: z.bigint(), decimal: z.instanceof(ExactDecimal).meta({ type: "number" }), float: z.number() },
    [
      {
        integer: 2n ** 53n + 1n,
        decimal: decimal("0.12345678901234567890123456789"),
        float: Number.MAX_VALUE,
      },
      { integer: 2n ** 63n - 1n, decimal: decimal("99999999999999999999.99"), float: Number.MIN_VALUE },
      { integer: -(2n ** 63n), decimal: decimal("-1.000000000000000000001"), float: -Number.MAX_VALUE },
      { integer: 10n ** 30n + 1n, decimal: decimal("12345678901234567.89"), float: 0.1 + 0.2 },
    ],
  ),
  fixed("nested_objects", "Objects within objects, and empty ones.", { object: z.looseObject({}) }, [
    { object: { name: "depot", address: { city: "Oslo", position: { lat: 59.91, lon: 10.75 } } } },
    { object: { a: { b: { c: { d: { e: { f: { g: { h: "deep" } } } } } } } } },
    { object: { empty: {}, nothing: null, "": "empty name" } },
    { object: {} },
  ]),
  fixed("arrays", "Arrays of scalars, objects, arrays and mixed types.", { items: z.array(z.unknown()) }, [
    { items: ["a", "b", "a"] },
    { items: [{ sku: "A-1", quantity: 2 }, { sku: "B-2" }] },
    { items: [[1, 2], [], [[3]]] },
    { items: [1, "two", 3.5, true, null, {}] },
    { items: [] },
  ]),
  fixed(
    "nulls",
    "Nulls beside values that only look like them.",
    {
      text: z.string().nullable(),
      integer: z.int().nullable(),
      flag: z.boolean().nullable(),
      never: z.null(),
    },
    [
      { text: null, integer: null, flag: null, never: null },
      { text: "", integer: 0, flag: false, never: null },
      { text: "null", integer: 1, flag: null, never: null },
    ],
  ),
  fixed(
    "sparse_rows",
    "Rows that each leave out different fields.",
    { text: z.string().optional(), integer: z.int().optional(), flag: z.boolean().optional() },
    [{ text: "only text" }, { integer: 2 }, { flag: true }, {}, { text: "all", integer: 5, flag: false }],
  ),
  fixed(
    "awkward_columns",
    "Column names that differ only in case, hold spaces, dots or quotes, are reserved words, or are long.",
    columns(AWKWARD_COLUMNS, () => z.string()),
    [columns(AWKWARD_COLUMNS, (name) => `value of ${name}`)],
  ),
  fixed('Awkward "Stream" Name.café', "A stream name that needs quoting.", { text: z.string() }, [
    { text: "The name is the test." },
  ]),
  fixed(
    "wide_table",
    "50 columns.",
    columns(WIDE_COLUMNS, () => z.string()),
    ["a", "b"].map((row) => columns(WIDE_COLUMNS, (name) => `${name} ${row}`)),
  ),
  fixed("no_rows", "No rows.", { text: z.string() }, []),
  fixed("one_row", "One row.", { text: z.string() }, [{ text: "alone" }]),
  resource({
    name: "duplicate_rows",
    document: z.object({ text: z.string(), integer: z.int() }).describe("Identical rows with no key."),
    async *fetchSnapshot() {
      const twin = { text: "same", integer: 1 };
      yield { docs: [twin, twin, twin, { text: "other", integer: 2 }] };
    },
  }),
  fixed("unicode_and_escapes", "Scripts, emoji, control characters, NUL and quoting.", { text: z.string() }, [
    { text: "Grüße, 你好, Привет, שלום, مرحبا" },
    { text: "🌊 👩‍👩‍👧 𝒲" },
    { text: "\u00e9 is not e\u0301" },
    { text: "line\nreturn\rtab\tseparators\u2028\u2029" },
    { text: "nul\u0000 escape\u001b delete\u007f mark\ufeff" },
    { text: String.raw`"double" 'single' back\slash \u0000 \n` },
    { text: "'); -- <tag> &amp; %s $1 a,b" },
  ]),
  fixed("long_strings", "Strings of 100 KB, in one-byte and four-byte characters.", { text: z.string() }, [
    { text: "0123456789".repeat(10_240) },
    { text: "🌊".repeat(25_600) },
  ]),
];
