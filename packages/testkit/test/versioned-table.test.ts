import { expect, test } from "vitest";
import { VersionedTable } from "../src/index.ts";

function setUp() {
  const at = { now: 0, delayMs: 0, staleMs: 0 };
  const lag = { writeDelayMs: () => at.delayMs, stalenessMs: () => at.staleMs };
  const table = new VersionedTable({ clock: { now: () => at.now }, lag }, (row: string) => row[0]);
  return { at, table };
}

test("a late write is true at once, and readable only after its delay", () => {
  const { at, table } = setUp();
  table.put("a1");
  at.delayMs = 10;
  table.put("a2");
  table.put("b1");
  expect([table.rows(), table.read()]).toEqual([["a2", "b1"], ["a1"]]);
  at.now = 10;
  expect(table.read()).toEqual(["a2", "b1"]);
});

test("a late write never hides a newer one", () => {
  const { at, table } = setUp();
  at.delayMs = 10;
  table.put("a1");
  at.delayMs = 0;
  table.put("a2");
  at.now = 10;
  expect(table.read()).toEqual(["a2"]);
});

test("a stale read still sees a deleted row", () => {
  const { at, table } = setUp();
  table.put("a1");
  at.now = 10;
  table.delete("a1");
  expect(table.read()).toEqual([]);
  at.staleMs = 1;
  expect(table.read()).toEqual(["a1"]);
});
