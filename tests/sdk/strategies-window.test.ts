import { byWindow, type Window, withRescan } from "@weir/sdk";
import { expect, test } from "vitest";
import {
  Api,
  DAY_MS,
  day,
  type Row,
  runThroughFaults,
  START,
  seeds,
  sorted,
  split,
  TooLarge,
  within,
} from "./strategies-fixture.ts";

const ranges = (api: Api) => api.take().map((request) => request.split(" ")[1]);

test("a range is read in steps, and the next run carries on from its end", async () => {
  const api = new Api(25);
  api.latencyMs = () => 0;
  const capture = api.capture(api.windows("rows", () => []));
  await capture.runOnce();
  expect(ranges(api)).toEqual(["0,10", "10,20", "20,25"]);
  await api.clock.advance("P2D");
  await capture.runOnce();
  expect(ranges(api)).toEqual(["25,27"]);
});

test("a refused window is halved until it fits, and the size grows back", async () => {
  const api = new Api(45);
  await api
    .capture(
      api.windows(
        "rows",
        () => [],
        (from, to) => from < 4 && to - from > 2,
      ),
    )
    .runOnce();
  expect(ranges(api).join(" ")).toBe("0,10 0,5 0,2 2,4 4,6 6,8 8,12 12,16 16,20 20,24 24,32 32,40 40,45");
});

test("the size that worked is remembered by the next run", async () => {
  const api = new Api(4);
  api.latencyMs = () => 0;
  const capture = api.capture(
    api.windows(
      "rows",
      () => [],
      (from, to) => to - from > 2,
    ),
  );
  await capture.runOnce();
  await api.clock.advance("P4D");
  api.take();
  await capture.runOnce();
  expect(ranges(api)).toEqual(["4,6", "6,8"]);
});

test("halves of an inclusive range of dates have no gap and no overlap", async () => {
  const api = new Api(7.5);
  const served: Window[] = [];
  const reads = byWindow<Row>({
    ...{ start: "2025-01-01", step: "P7D", granularity: "P1D", inclusiveEnd: true, split },
    format: (ms) => new Date(ms).toISOString().slice(0, 10),
    list: (window) => {
      if (Date.parse(window.end) - Date.parse(window.start) > 2 * DAY_MS) throw new TooLarge();
      served.push(window);
      return [];
    },
  });
  await api.capture(reads).runOnce();
  expect(served).toEqual([
    { start: "2025-01-01", end: "2025-01-03" },
    { start: "2025-01-04", end: "2025-01-06" },
    { start: "2025-01-07", end: "2025-01-07" },
  ]);
});

test("a window refused at the minimum is an error at once, holds the cursor, and is retried", async () => {
  const api = new Api(20);
  const rows = [2, 3, 15].map((days) => ({ id: `day-${days}`, at: day(days) }));
  let stuck = true;
  const capture = api.capture(
    api.windows(
      "rows",
      () => rows,
      (from, to) => stuck && from <= 3 && to > 3,
    ),
  );
  const live = await capture.start();
  await api.clock.advance("PT5S");

  const order = live.run.events.flatMap((event) =>
    event.type === "document"
      ? [event.doc.id]
      : event.type === "log" && event.log.level === "error"
        ? ["error"]
        : [],
  );
  expect(order).toEqual(["day-2", "error", "day-15", "error"]);
  expect(live.run.messages("error")[0]).toMatch(/2025-01-04T.* to 2025-01-05T.*minimum of P1D/);
  expect(capture.stateOf("rows")).toMatchObject({ inc: { cursor: "2025-01-04T00:00:00.000Z" } });

  stuck = false;
  await api.clock.advance("PT1M");
  await live.stop();
  expect(capture.copy("rows")).toEqual(sorted(rows));
});

test("an API that refuses every window gets a bounded number of requests", async () => {
  const api = new Api(3_000);
  const capture = api.capture(
    api.windows(
      "rows",
      () => [],
      () => true,
    ),
  );
  expect((await capture.runOnce()).exitCode).toBe(1);
  expect(api.requests).toHaveLength(13);
  expect(capture.stateOf("rows")).toMatchObject({ inc: { cursor: START } });
});

test("by default, a row that becomes visible minutes late is captured, once", async () => {
  const api = new Api(1);
  const rows = [{ id: "early", at: day(1) - 1 }];
  const capture = api.capture(
    byWindow({ start: START, step: "P10D", list: (window) => within(window, rows) }),
  );
  await capture.runOnce();
  rows.push({ id: "late", at: day(1) - 9 * 60_000 });
  await api.clock.advance("PT5M");
  await capture.runOnce();
  expect(capture.documents("rows")).toEqual(rows);
});

test("a rescan heals closed windows, and leaves the cursor alone", async () => {
  const api = new Api(20);
  const rows = api.history("row", 6);
  const capture = api.capture(
    withRescan(
      "P1D",
      api.windows("rows", () => rows),
    ),
  );
  await capture.runOnce();
  rows.splice(0, 2, { ...rows[0], id: "row-0", version: 2 }, { id: "backdated", at: day(1) });
  await api.clock.advance("P1D");
  expect((await capture.runOnce()).documents()).toHaveLength(3);
  expect(capture.copy("rows")).toEqual(sorted(rows));
  expect(capture.stateOf("rows")).toMatchObject({ inc: { cursor: expect.stringMatching(/^2025-01-22/) } });
});

test("whatever fails or is killed, the copy comes to equal the source", { timeout: 120_000 }, async () => {
  for (const seed of seeds(100)) {
    const api = new Api(40, seed);
    const rows = api.history("row", 25);
    const maxDays = api.random.int(1, 10);
    const capture = api.capture(
      api.windows(
        "rows",
        () => rows,
        (from, to) => to - from > maxDays,
      ),
    );
    await runThroughFaults(api, capture, async () => {
      const since = api.clock.now();
      await api.clock.advance(api.random.int(1, 3 * DAY_MS));
      rows.push(...api.history(`${since}`, 2, since));
    });
    expect(capture.copy("rows"), `seed ${seed}`).toEqual(sorted(rows));
  }
});
