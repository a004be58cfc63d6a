import { describe, expect, test } from "vitest";
import { SWITCHES } from "../simulator/switches.ts";
import { bodiesTo, pathsOf, setUp } from "./fixture.ts";

describe("tokens", () => {
  test("are resent with every page, beside the same parameters", async () => {
    const { changes, sync } = setUp(["users"], { pageSize: 2, rows: { users: 5 } });
    await sync();
    changes.bulkEdit("users", 5);
    const bodies = bodiesTo(await sync(), "user.list").map(({ cursor: _, ...rest }) => rest);
    expect(bodies).toEqual(
      Array(6).fill({ includeDeactivated: true, syncToken: bodies[0]?.syncToken ?? "" }),
    );
  });

  test("are saved from empty deltas, so a quiet stream never ages out", async () => {
    const { clock, sync } = setUp(["users"]);
    await sync();
    for (let week = 0; week < 4; week++) {
      await clock.advance("P7D");
      expect((await sync()).messages("warn")).toEqual([]);
    }
  });

  test("are dropped if they were issued for other parameters", async () => {
    const { capture, sync } = setUp(["users"]);
    await sync();
    const state = capture.state;
    Object(state.bindingStateV1).users.built_from.parameters = {};
    capture.state = state;
    expect(bodiesTo(await sync(), "user.list")).toEqual([{ includeDeactivated: true }]);
  });

  describe.each(SWITCHES.tokenMarks)("that mark the %s of a pass", (tokenMarks) => {
    test.each([
      ["candidates", "candidate.list", 90],
      ["offers", "offer.list", 9],
      ["users", "user.list", 9],
    ] as const)("lose no row of %s that is edited during it", async (stream, path, count) => {
      const world = setUp([stream], { switches: { tokenMarks }, pageSize: 2, rows: { [stream]: count } });
      let pages = 0;
      world.intercept(path, ({ cursor }) => cursor && ++pages === 2 && world.changes.bulkEdit(stream, 1));
      await world.capture.runOnce();
      await world.sync();
      expect(world.capture.documents(stream)).toHaveLength(count + 1);
    });
  });
});

describe("deletes", () => {
  test("wait for the key scan, and are confirmed by .info", async () => {
    const { ashby, account, capture, clock, sync, nth } = setUp(["offers"]);
    capture.config = ashby.config(undefined, { key_scan_interval: "PT1H" });
    await sync();
    const { id } = account.rowOf(nth("offers", 1));
    account.delete(nth("offers", 1));
    expect((await capture.runOnce()).documents()).toEqual([]);
    await clock.advance("PT1H");
    expect(bodiesTo(await sync(), "offer.info")).toEqual([{ offerId: id }]);
  });

  test("spare a row that a listing skipped", async () => {
    const { account, capture, clock, intercept, sync, nth } = setUp(["candidates"], {
      ...{ switches: { cursors: "offset" }, pageSize: 2, rows: { candidates: 6 } },
    });
    await sync();
    await clock.advance("P1D");
    const doomed = [nth("candidates", 0)];
    intercept(
      "candidate.list",
      ({ cursor }) => cursor && doomed.splice(0).map((entry) => account.delete(entry)),
    );
    const run = await capture.runOnce();
    expect([pathsOf(run).at(-1), run.tombstones()]).toEqual(["candidate.info", []]);
  });

  test("need two listings where there is no .info", async () => {
    const { account, clock, sync, nth } = setUp(["approvals"]);
    await sync();
    account.delete(nth("approvals", 0));
    await clock.advance("P1D");
    expect(bodiesTo(await sync(), "approval.list").slice(1)).toEqual([{}, {}]);
  });

  test("the scan finds a merge and an anonymised candidate that no delta shows", async () => {
    const switches = { mergeInDelta: false, anonymisedInDelta: false };
    const { capture, changes, clock, random, sync } = setUp(["candidates", "applications"], {
      switches,
      rows: { others: 9 },
    });
    await sync();
    changes.merge(random);
    changes.anonymise(random);
    expect((await capture.runOnce()).documents()).toEqual([]);
    await clock.advance("P1D");
    const run = await sync();
    expect(run.tombstones("candidates")).toHaveLength(1);
    expect(run.documents("candidates")).toContainEqual(expect.objectContaining({ name: "Anonymized" }));
  });
});

describe("the first read", () => {
  test("of 800 pages at 200 ms takes under a quarter of the time of paging, within the rate limit", async () => {
    const { clock, sync } = setUp(["candidates"], {
      rows: { candidates: 4_000 },
      pageSize: 5,
      latencyMs: 200,
    });
    const start = clock.now();
    const run = await sync();
    expect(clock.now() - start).toBeLessThan((800 * 200) / 4);
    expect(run.requests.length).toBeLessThan(1_000);
    expect(run.documents()).toHaveLength(4_000);
  }, 120_000);

  test.each([
    [1, 1],
    [2, 5],
    [20, 23],
  ])("of %d pages takes %d requests", async (pages, requests) => {
    const { sync } = setUp(["applications"], { rows: { applications: pages * 2 }, pageSize: 2 });
    expect((await sync()).requests).toHaveLength(requests);
  });

  test("reads streams side by side", async () => {
    const { clock, sync } = setUp(["users", "jobs", "offers", "sources"], { latencyMs: 2_000 });
    const { requests } = await sync();
    expect(requests.map(({ at }) => clock.now() - at)).toEqual([2_000, 2_000, 2_000, 2_000]);
  });

  test.each(SWITCHES.tokenTie)(
    "in ranges leaves a token that shows edits, with tokens tied: %s",
    async (tokenTie) => {
      const { changes, clock, sync } = setUp(["candidates"], {
        switches: { tokenTie },
        rows: { candidates: 150 },
        pageSize: 2,
      });
      const ranges = bodiesTo(await sync(), "candidate.list").filter(
        ({ createdAfter }) => Number(createdAfter) > 1e12,
      );
      expect(ranges).not.toEqual([]);
      await clock.advance("PT5M");
      changes.bulkEdit("candidates", 1);
      await sync();
      changes.bulkEdit("candidates", 1);
      expect((await sync()).requests).toHaveLength(1);
    },
  );
});
