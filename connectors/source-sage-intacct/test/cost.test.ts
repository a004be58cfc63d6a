import { describe, expect, test } from "vitest";
import { MASTER_DATA, setUp } from "./setup.ts";

describe("an idle poll", () => {
  test("of 13 objects costs 14 queries, whether or not it looks back, and however recent the last change", async () => {
    const { sage, clock, live, queriesIn } = setUp(MASTER_DATA, { latencyMs: 200 });
    for (const object of MASTER_DATA) sage.generate(object, 3);
    await live();
    sage.update("VENDOR", 1);
    sage.delete("CUSTOMER", 1);
    await clock.advance("PT30M");
    for (let poll = 0; poll < 4; poll++) expect(await queriesIn("PT30M")).toBe(14);
    expect(sage.usage.billed).toBe(14);
  }, 60_000);

  test("costs the same in a new run", async () => {
    const { sage, poll } = setUp(MASTER_DATA);
    await poll();
    sage.resetUsage();
    await poll();
    expect(sage.usage.queries).toBe(14);
  }, 60_000);

  test("does not count lines", async () => {
    const { sage, clock, live, queriesIn } = setUp(["GLENTRY", "GLBATCH"], { latencyMs: 200 });
    sage.generate("GLBATCH", 3, { lines: 2 });
    await live();
    sage.saveLines("GLENTRY", 1, [{}]);
    sage.delete("GLBATCH", 2);
    await clock.advance("PT30M");
    for (let poll = 0; poll < 4; poll++) expect(await queriesIn("PT30M")).toBe(3);
  });
});

test("lookback passes run every half lookback", async () => {
  const { clock, live, cursors } = setUp([{ name: "VENDOR", interval: "PT10M" }]);
  await live();
  const [realtime, lookback] = [new Set(), new Set()];
  for (let poll = 0; poll < 18; poll++) {
    realtime.add(cursors("VENDOR").realtime);
    lookback.add(cursors("VENDOR").lookback);
    await clock.advance("PT10M");
  }
  expect([realtime.size, lookback.size]).toEqual([18, 3]);
});

test("one request goes at a time, and a long backfill does not hold up fresh changes", async () => {
  const { sage, clock, capture, live } = setUp(["CLASS", { name: "VENDOR", interval: "PT5M" }], {
    quirks: { latencyMs: 20_000, timeoutAboveRows: 10 },
  });
  sage.generate("CLASS", 3000);
  await live();
  await clock.advance("PT10M");
  sage.create("VENDOR");
  sage.update("CLASS", 3000, { NAME: "edited" });
  await clock.advance("PT20M");

  expect(capture.stateOf("CLASS")).toHaveProperty("backfill");
  expect(capture.copy("VENDOR")).toHaveLength(1);
  expect(capture.copy("CLASS").at(-1)).toMatchObject({ NAME: "edited" });
  expect(sage.usage.peakConcurrency).toBe(1);
}, 60_000);

describe("the monthly budget", () => {
  const start = "2025-02-01T00:00:00Z";

  test("stretches polling evenly through a month of restarts, and says so", async () => {
    const { sage, capture, clock } = setUp(["VENDOR"], {
      start,
      advanced: { monthly_query_budget: 800 },
    });
    const weeks: number[] = [];
    const statuses: unknown[] = [];
    for (let week = 0; week < 4; week++) {
      sage.resetUsage();
      await capture.runFor("P6DT23H");
      statuses.push(capture.last.status);
      await clock.advance("PT59M");
      weeks.push(sage.usage.billed);
    }
    expect(statuses[0]).toMatch(/stretched to \d.* times its interval to fit the budget of 800 \(advanced/);
    const total = weeks.reduce((sum, each) => sum + each);
    expect(total).toBeLessThanOrEqual(800);
    expect(total).toBeGreaterThan(720);
    expect(Math.max(...weeks) / Math.min(...weeks)).toBeLessThan(1.25);
  }, 120_000);

  test("is not dodged by restarting", async () => {
    const { sage, capture } = setUp(["VENDOR"], { start, advanced: { monthly_query_budget: 200 } });
    await capture.runFor("PT1M");
    sage.resetUsage();
    for (let restart = 0; restart < 3; restart++) await capture.runFor("PT40M");
    expect(sage.usage.queries).toBe(0);
  });

  test("counts a backfill but lets it finish, and is renewed next month", async () => {
    const { sage, clock, capture, live, queriesIn, expectCopy } = setUp(["CLASS"], {
      start: "2025-02-28T12:00:00Z",
      quirks: { timeoutAboveRows: 10 },
      advanced: { monthly_query_budget: 20 },
    });
    sage.generate("CLASS", 200);
    const { run } = await live();
    expectCopy();
    expect(capture.state.memo).toMatchObject({ month: "2025-02", calls: sage.usage.billed });
    expect(run.status).toMatch(/Polling waits for next month/);
    expect(await queriesIn("PT11H")).toBe(0);
    sage.create("CLASS");
    await clock.advance("PT1H");
    expectCopy();
  });

  test("of 0 stretches nothing, and calls are still reported and projected", async () => {
    const { sage, live, queriesIn } = setUp([{ name: "VENDOR", interval: "PT1M" }], {
      start,
      advanced: { monthly_query_budget: 0 },
    });
    const { run } = await live();
    const before = sage.usage.billed;
    expect(await queriesIn("PT1H")).toBe(120);
    expect(run.progress("VENDOR")?.calls).toBe(before + 120);
    // Two calls a minute come to 80,640 in February.
    expect(run.status).toMatch(/About 8\d,000 Sage calls are projected this month\.$/);
  });

  test("fits the default bindings at the default interval", async () => {
    const { capture, clock, live, queriesIn } = setUp([], { start });
    capture.bindings = undefined;
    const { run } = await live();
    await clock.advance("PT1H");
    expect(await queriesIn("PT1H")).toBe(2 * 24);
    expect(run.status).toMatch(/within the budget of 50,000/);
  }, 60_000);
});
