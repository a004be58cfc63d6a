import { harness } from "@weir/testkit";
import { expect, test } from "vitest";
import connector from "../src/connector.ts";

const streamsOf = async (config: object) =>
  (await harness(connector, { config }).discover()).map((binding) => binding.recommendedName);

test("the high-volume streams are offered only on request", async () => {
  const slow = ["large_batch_stream", "incremental_batch_stream"];
  expect(await streamsOf({ all_slow_streams: true })).toEqual([...(await streamsOf({})), ...slow]);
});

test("every option may be null, which is the same as absent", async () => {
  const { configSchema } = await harness(connector).spec();
  const nulls = Object.fromEntries(Object.keys(configSchema.properties).map((name) => [name, null]));
  const documents = async (config: object) => (await harness(connector, { config }).runOnce()).documents();

  expect(configSchema.required).toBeUndefined();
  expect(await streamsOf(nulls)).toEqual(await streamsOf({}));
  expect(await documents({ ...nulls, all_slow_streams: true })).toEqual(
    await documents({ all_slow_streams: true }),
  );
});

test("start_date has no format, since it takes a date or a date-time", async () => {
  const { configSchema } = await harness(connector).spec();
  expect(JSON.stringify(configSchema.properties.start_date)).not.toContain('"format"');
});

const refused = {
  start_date: ["2024-13-45", "2023-02-29", "2024-01-01T25:00", "10:00", "", 20240101],
  batch_size: [0, -1, 1.5, true, "3", 1_000_001],
  large_batch_record_count: [0, 2.5, true],
  partition_by: ["year", "", true],
  cursor_step: ["PT", "P", "", "soon", 0, "0", "PT0S", -1, "-1", "-PT1S", "PT-1S", true, 0.0015, "PT1.0005S"],
};

test.each([
  ...Object.entries(refused).flatMap(([field, values]) => values.map((value) => [{ [field]: value }, field])),
  ...[0, 1.5, true].map((batch_count) => [{ batch_size: 1, batch_count }, "batch_count"]),
  [{ batch_count: 2 }, "batch_count"],
  [{ batch_count: 2, batch_size: null }, "batch_count"],
])("%j is refused, naming %s", async (config, field) => {
  await expect(streamsOf(config)).rejects.toThrow(`The config is invalid. ${field}: `);
});
