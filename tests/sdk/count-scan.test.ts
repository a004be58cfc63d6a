import { defineConnector, type KeyRange, resource, scanByCounts } from "@weir/sdk";
import { harness, Random } from "@weir/testkit";
import { expect, test } from "vitest";
import * as z from "zod";

const PAGE_SIZE = 10;

/** A table whose rows are captured once, and after that only scanned. */
async function scanned(rows: number, { sums = true } = {}) {
  const ids = new Set(Array.from({ length: rows }, (_, index) => 2 * (index + 1)));
  let requests = 0;
  const keysIn = ({ first = -Infinity, last = Infinity }: Partial<KeyRange>) =>
    [...ids].filter((id) => id >= first && id <= last).sort((a, b) => a - b);
  const api = {
    async tally(range: Partial<KeyRange>) {
      requests += 1;
      const keys = keysIn(range);
      return { count: keys.length, sum: sums ? keys.reduce((sum, key) => sum + key, 0) : undefined };
    },
    async *keys(range: Partial<KeyRange>) {
      const keys = keysIn(range);
      for (let start = 0; start <= keys.length; start += PAGE_SIZE) {
        requests += 1;
        yield keys.slice(start, start + PAGE_SIZE);
      }
    },
  };
  const entries = resource({
    name: "entries",
    document: z.object({ id: z.int() }),
    key: ["id"],
    async *fetchPage() {
      yield { docs: [...ids].map((id) => ({ id })) };
    },
    keyScan: {
      interval: "P1D",
      lists: "keys",
      stablePaging: true,
      list: scanByCounts({ field: "id", pageSize: PAGE_SIZE, tally: api.tally, keys: api.keys }),
      async *fetch(keys) {
        yield keys;
      },
    },
  });
  const connector = defineConnector({
    name: "source-ledger",
    config: z.object({}),
    resources: () => [entries],
  });
  const capture = harness(connector, { bindings: [{ name: "entries", allow_mass_delete: true }] });
  await capture.runOnce();
  /** Checks that the copy comes out right, and returns the requests made. */
  async function scan(): Promise<number> {
    requests = 0;
    await capture.clock.advance("P1D");
    await capture.runOnce();
    expect(capture.copy("entries").map(({ id }) => id)).toEqual(keysIn({}));
    return requests;
  }
  return { ids, scan };
}

test.each([0, 5, 1000])("an unchanged table of %i rows costs one request", async (rows) => {
  expect(await (await scanned(rows)).scan()).toBe(1);
});

test("changes among the newest keys cost two", async () => {
  const { ids, scan } = await scanned(1000);
  ids.delete(1998);
  ids.add(2001).add(2005);
  expect(await scan()).toBe(2);
});

test.each([true, false])("one old delete is found by halving (with sums: %s)", async (sums) => {
  const { ids, scan } = await scanned(1280, { sums });
  ids.delete(700);
  expect(await scan()).toBeLessThanOrEqual(3 + Math.log2(1280 / PAGE_SIZE));
});

test("a missed row and a deleted one do not cancel out", async () => {
  const { ids, scan } = await scanned(100);
  ids.delete(50);
  ids.add(51);
  expect(await scan()).toBeGreaterThan(1);
});

test("any deletes are found, for at most about three times the cost of a listing", async () => {
  for (let seed = 0; seed < 20; seed++) {
    const random = new Random(seed);
    const { ids, scan } = await scanned(300);
    for (const id of ids) if (random.next() < seed / 19) ids.delete(id);
    expect(await scan()).toBeLessThanOrEqual((3 * 300) / PAGE_SIZE + 2);
  }
});
