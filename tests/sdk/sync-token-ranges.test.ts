import { bySyncToken } from "@weir/sdk";
import { Random } from "@weir/testkit";
import { describe, expect, test } from "vitest";
import { afterRequests, capture, Feed, queries, RANGES, REFUSED, sourceOf } from "./sync-token-fixture.ts";

const ranged = (feed: Feed) => capture(feed, { ranges: RANGES, scans: false }, { latencyMs: 1_000 });
const isUnfiltered = ({ from, to, token }: { from?: string; to?: string; token?: string }) =>
  !from && !to && !token;

describe("a first read in ranges", { timeout: 60_000 }, () => {
  test.each([
    ["evenly", (index: number) => index * 86_400_000],
    ["within minutes, long ago", (index: number) => index * 1_000],
    ["in two bursts", (index: number) => index * 1_000 + (index < 150 ? 0 : 2e10)],
  ])("takes under half the time of paging, for rows created %s", async (_, offset) => {
    const feed = new Feed();
    for (let index = 0; index < 360; index++) feed.add({ at: Date.parse("2024-01-01") + offset(index) });
    const [items, start] = [ranged(feed), feed.clock.now()];
    await items.runOnce();
    expect(items.documents("items")).toHaveLength(360);
    expect(items.copy("items")).toEqual(feed.truth());
    expect(feed.clock.now() - start).toBeLessThan(60_000);
  });

  test("rows that share one instant are paged through", async () => {
    const feed = new Feed();
    for (let index = 0; index < 40; index++) feed.add({ at: 1e12 });
    const items = ranged(feed);
    expect((await items.runOnce()).requests).toHaveLength(14 + 3);
    expect(items.copy("items")).toEqual(feed.truth());
  });

  test.each([9e8, -9e8])("misses nothing when the rows' times are %d ms from the API's", async (driftMs) => {
    const feed = Object.assign(new Feed(150), { driftMs });
    const items = ranged(feed);
    await items.runOnce();
    expect(items.copy("items")).toEqual(feed.truth());
  });

  test("each range resumes at its own page", async () => {
    const feed = new Feed(300);
    const items = ranged(feed);
    await items.runOnce(afterRequests(60));
    const { open } = Object(items.stateOf("items")).inc.memo.pass;
    expect(open.length).toBeGreaterThan(3);
    const resumed = queries(await items.runOnce()).slice(0, open.length);
    expect(resumed.map(({ page }) => page)).toEqual(open.map(({ page }: { page?: string }) => page));
    expect(items.documents("items")).toHaveLength(300);
  });

  test("a refused range falls back to an unfiltered pass", async () => {
    const feed = new Feed(90);
    feed.before = ({ from }) => (Number(from) > 1e12 ? REFUSED.range : undefined);
    const items = ranged(feed);
    const run = await items.runOnce();
    expect(run.messages("warn")).toEqual([expect.stringContaining("range of creation times was refused")]);
    expect(items.copy("items")).toEqual(feed.truth());
  });

  test("needs a key scan, and no partitions", () => {
    const source = { ...sourceOf({ get: async () => ({}) }), ranges: RANGES };
    // @ts-expect-error
    expect(() => bySyncToken(source)).toThrow("`ranges` needs a `keyScan`");
    // @ts-expect-error
    expect(() => bySyncToken({ ...source, keyScan: { interval: "P1D" }, partitions: () => [] })).toThrow(
      "`partitions`",
    );
  });
});

describe("the token from before a read in ranges", { timeout: 60_000 }, () => {
  test("is kept once a delta shows a row", async () => {
    const feed = new Feed(90);
    const items = ranged(feed);
    await items.runOnce();
    feed.edit();
    expect(queries(await items.runOnce())).toEqual([{ token: "t90" }]);
    expect(queries(await items.runOnce())).toEqual([{ token: "t91" }]);
  });

  test("is replaced by an unfiltered pass if it may be tied to its filter", async () => {
    const feed = Object.assign(new Feed(90), { tokensKeepFilters: true });
    const items = ranged(feed);
    await items.runOnce();
    feed.edit();
    expect(queries(await items.runOnce()).filter(isUnfiltered)).toHaveLength(30);
    expect(items.copy("items")).toEqual(feed.truth());
    feed.edit();
    expect(queries(await items.runOnce())).toEqual([{ token: "t91" }]);
  });

  test("is replaced at once if it is refused", async () => {
    const feed = Object.assign(new Feed(90), { tokensKeepFilters: true });
    feed.before = ({ token }) => (token?.endsWith("!") ? REFUSED.token : undefined);
    const items = ranged(feed);
    await items.runOnce();
    expect(items.stateOf("items")).toMatchObject({ inc: { cursor: ["t90"] } });
  });
});

test("killed, failed or refused at any request, a capture resumes and comes to equal the source", async () => {
  for (let seed = 0; seed < 40; seed++) {
    const random = new Random(seed);
    const feed = new Feed();
    const shelves = ["a", "b", "c"] as const;
    const add = () => feed.add({ shelf: random.pick(shelves), at: 1.6e12 + random.int(0, 200) * 5e8 });
    for (let count = random.int(0, 70); count > 0; count--) add();
    feed.tokenMarks = random.pick(["start", "end"]);
    const options = random.pick([{}, { probe: true }, { ranges: RANGES }, { partitions: () => shelves }]);
    // A key scan would hide a loss.
    const items = capture(feed, { ...options, scans: false }, { latencyMs: 3_000 });

    feed.before = ({ token, page }) => {
      if (random.chance(0.3)) feed.edit(random.pick(feed.truth())?.id);
      if (random.chance(0.1)) add();
      if (!random.chance(0.08)) return;
      return random.pick([500, page ? REFUSED.page : 500, token ? REFUSED.token : 500]);
    };
    for (let life = 0; life < 6; life++) {
      let left = random.int(1, 80);
      await items.runOnce({ killAt: (event) => event.type !== "log" && --left < 0 });
    }
    feed.before = () => {};
    // The first run ends whatever pass was under way.
    await items.runOnce();
    expect((await items.runOnce()).exitCode, `seed ${seed}`).toBe(0);
    expect(items.copy("items"), `seed ${seed}`).toEqual(feed.truth());
  }
}, 300_000);
