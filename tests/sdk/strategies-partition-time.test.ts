import { byPartition, byTime, type TimePosition } from "@weir/sdk";
import { describe, expect, test } from "vitest";
import { Api, day, type Row, runThroughFaults, seeds, sorted } from "./strategies-fixture.ts";

type Stamped = Row & { updated_at: string };
const HOUR_MS = 3_600_000;
const stamp = (ms: number) => new Date(ms).toISOString();
const place = ({ updated_at, id }: Stamped) => `${updated_at} ${id}`;

/** Three accounts, listed by `since`, which this API leaves out of its range. Many rows share a stamp. */
function accounts(way: string, { limit = 10, seed = 0, start = undefined as string | undefined } = {}) {
  const api = new Api(3, seed);
  const names = [..."abc"];
  const rows: Stamped[] = names.flatMap((owner) =>
    api.history(owner, 9).map(({ id, at = 0 }) => ({ id, owner, updated_at: stamp(at) })),
  );
  const changed = (owner: string, since = "", after?: TimePosition) =>
    rows
      .filter((row) => row.owner === owner && row.updated_at > since)
      .filter((row) => !after || place(row) > `${after.time} ${after.key}`)
      .sort((a, b) => (place(a) < place(b) ? -1 : 1));
  async function* list(owner: string, since: string | undefined) {
    const listed = await api.request(`${owner} ${since}`, () => changed(owner, since));
    if (way === "any order") listed.reverse();
    while (listed.length > 0) yield await api.request("page", () => listed.splice(0, 2));
  }
  const each = (owner: string) =>
    way === "seek"
      ? byTime<Stamped>({
          ...{ field: "updated_at", key: "id", start },
          seek: ({ since, after }) =>
            api.request(`${owner} ${since}`, () => changed(owner, since, after).slice(0, 2)),
        })
      : byTime({
          field: "updated_at",
          start,
          ordered: way === "ordered",
          list: ({ since }) => list(owner, since),
        });
  const capture = api.capture(byPartition({ list: () => names, id: String, each, limit }));
  const add = (id: string, owner: string, ms: number) => rows.push({ id, owner, updated_at: stamp(ms) });
  /** The `since` of each account's first request in the next run. */
  const nextRun = async () => {
    api.take();
    const run = await capture.runOnce();
    const requests = api.requests.filter((request) => request !== "page").reverse();
    return { run, since: Object.fromEntries(requests.map((request) => request.split(" "))) };
  };
  return { api, names, rows, capture, add, nextRun };
}

describe.each(["any order", "ordered", "seek"])("byTime in a partition, by %s", (way) => {
  test("reads all of a new partition, and only the lookback of the others", async () => {
    const { names, add, nextRun } = accounts(way);
    await nextRun();
    names.push("d");
    add("d-old", "d", day(0));
    const { run, since } = await nextRun();
    expect(since.d).toBe("undefined");
    expect(Date.parse(since.a)).toBe(day(3) - HOUR_MS - 1000);
    expect(run.documents()).toMatchObject([{ id: "d-old" }]);
  });

  test("begins at `start`", async () => {
    const start = stamp(day(1));
    expect((await accounts(way, { start }).nextRun()).since).toEqual({ a: start, b: start, c: start });
  });

  test.each([10, 1])(
    "loses no late or tied row through faults, with a limit of %i",
    async (limit) => {
      for (const seed of seeds(8)) {
        const { api, rows, capture, add } = accounts(way, { limit, seed });
        add("future", "a", day(30));
        await runThroughFaults(api, capture, async () => {
          await api.clock.advance("PT10M");
          add(`late-${rows.length}`, "a", api.clock.now() - HOUR_MS);
        });
        expect(capture.copy("rows"), `seed ${seed}`).toEqual(sorted(rows));
      }
    },
    60_000,
  );
});

test.each(["ordered", "seek"])("a first read by %s resumes where it was killed", async (way) => {
  const { api, names, capture, nextRun } = accounts(way);
  names.length = 1;
  await capture.runOnce({ killAt: () => api.requests.length >= 5 });
  expect(Date.parse((await nextRun()).since.a)).toBeLessThan(day(3) - 2 * HOUR_MS);
});
