import { discoverySnapshot, harness, Random, VirtualClock } from "@weir/testkit";
import { HttpResponse, http } from "msw";
import { expect, test } from "vitest";
import { AdsSimulator } from "../simulator/ads.ts";
import connector from "../src/connector.ts";

function setUp() {
  const clock = new VirtualClock("2025-03-10T12:00:00Z");
  const ads = new AdsSimulator(clock, "2025-01-01");
  ads.populate(new Random(1), { accounts: 3, posts: 8 });
  const config = { base_url: "https://ads.example", start_date: ads.startDate };
  const capture = harness(connector, { clock, config, handlers: ads.handlers });
  const expectEqualCopy = () => {
    expect(capture.copy("stats")).toEqual([...ads.stats.values()]);
    expect(capture.copy("comments")).toEqual([...ads.comments.values()]);
  };
  return { clock, ads, config, capture, expectEqualCopy };
}

test("spec and discovery match their snapshot", async () => {
  expect(await discoverySnapshot(connector, { config: setUp().config })).toMatchSnapshot();
});

test("a first run copies everything, and a second sends only what is new", async () => {
  const { clock, ads, capture, expectEqualCopy } = setUp();
  expect((await capture.runOnce()).exitCode).toBe(0);
  expectEqualCopy();

  const added = [ads.addStat("account-0001"), ads.addComment(ads.addPost().id)];
  await clock.advance("PT1H");
  const documents = (await capture.runOnce()).documents();
  expect(new Set(documents)).toEqual(new Set(added));
});

test("an account that serves one day at a time is split from 30 days down to one", async () => {
  const { ads, capture, expectEqualCopy } = setUp();
  const id = ads.addAccount(1);
  ads.addStat(id, Date.parse("2025-02-01T00:00:00Z"));
  const { requests } = await capture.runOnce();
  const ends = requests
    .filter(({ url }) => url.pathname.includes(id))
    .map(({ url }) => url.searchParams.get("end"));
  expect(ends.slice(0, 5).map((end) => end?.slice(5, 10))).toEqual([
    "01-31",
    "01-16",
    "01-08",
    "01-04",
    "01-02",
  ]);
  expectEqualCopy();
});

test("any other 400 fails the run, and is not taken for a window that is too large", async () => {
  const { ads, capture } = setUp();
  ads.handlers.unshift(http.get("/posts", () => HttpResponse.json({ error: "bad_window" }, { status: 400 })));
  const run = await capture.runOnce();
  expect(run.exitCode).toBe(1);
  expect(run.requests.filter(({ url }) => url.pathname === "/posts")).toHaveLength(1);
});

test("a post that vanishes before its comments are read is no error", async () => {
  const { ads, capture, expectEqualCopy } = setUp();
  const { id } = ads.addPost(Date.parse("2025-02-01T00:00:00Z"));
  ads.addComment(id);
  ads.handlers.unshift(http.get(`/posts/${id}/comments`, () => ads.removePost(id)));
  const run = await capture.runOnce();
  expect(run.requests.map(({ status }) => status)).toContain(404);
  expect(run.exitCode).toBe(0);
  expectEqualCopy();
});

test("the daily scan finds edits, deletes and backdated rows", async () => {
  const { clock, ads, capture, expectEqualCopy } = setUp();
  await capture.runOnce();
  const random = new Random(2);
  for (const mutate of Object.values(ads.mutations)) mutate(random);
  await clock.advance("P1D");
  expect((await capture.runOnce()).tombstones()).not.toEqual([]);
  expectEqualCopy();
});

test("an earlier start date reads the history that was left out", async () => {
  const { config, capture, expectEqualCopy } = setUp();
  capture.config = { ...config, start_date: "2025-03-01T00:00:00Z" };
  await capture.runOnce();
  capture.config = config;
  await capture.runOnce();
  expectEqualCopy();
});

test("a start date that is no date is refused by name", async () => {
  const { config, capture } = setUp();
  capture.config = { ...config, start_date: "last spring" };
  await expect(capture.discover()).rejects.toThrow(/start_date.*must be a date/s);
});
