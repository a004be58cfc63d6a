import { expect, test } from "vitest";
import { documentedConnectors, withCurrentTables } from "../../scripts/tables/readme.js";
import { configTable, streamTable } from "../../scripts/tables/render.js";
import { read } from "./repo.ts";

/** The formatter lines a table's columns up, which changes nothing that it says. */
const unpadded = (markdown: string) =>
  markdown
    .replace(/ *\| */g, "|")
    .replace(/-{3,}/g, "---")
    .split(/\n+/);

test.each(documentedConnectors())(
  "the tables in the README of %s match its code",
  async (folder) => {
    const readme = read(`${folder}/README.md`);
    expect(readme).toContain("<!-- generated:config -->");
    expect(readme).toContain("<!-- generated:streams -->");
    expect(unpadded(readme), "Run `npm run tables`").toEqual(
      unpadded(await withCurrentTables(folder, readme)),
    );
  },
  120_000,
);

test("the config table flattens sections and says what is required or secret", () => {
  const table = configTable({
    required: ["token"],
    properties: {
      token: { type: "string", secret: true, description: "The key." },
      advanced: {
        type: "object",
        properties: {
          lag: { type: "string", format: "duration", default: "PT2M", description: "Less | more." },
          unit: {
            anyOf: [{ type: "string", enum: ["day", "week"] }, { type: "null" }],
            description: "A unit.",
          },
        },
      },
    },
  });
  expect(table.split("\n").slice(2)).toEqual([
    "| `token` | secret | required | The key. |",
    "| `advanced.lag` | duration | `PT2M` | Less \\| more. |",
    "| `advanced.unit` | `day` or `week` |  | A unit. |",
  ]);
});

test("the stream table tells snapshots from incremental streams", () => {
  const binding = (name, key, meta, rest = {}) => ({
    resourceConfig: { name, interval: "PT5M" },
    key,
    documentSchema: { properties: { _meta: { properties: meta } } },
    ...rest,
  });
  const table = streamTable([
    binding("loans", ["/branch", "/id"], {}),
    binding("shelves", ["/_meta/row_id"], { row_id: {} }, { disable: true }),
  ]);
  expect(table.split("\n").slice(2)).toEqual([
    "| `loans` | `branch`, `id` | incremental | `PT5M` |",
    "| `shelves` (off by default) | position | snapshot | `PT5M` |",
  ]);
});
