import { byTime, defineConnector, resource, type TimePosition, type TimeWindow } from "@weir/sdk";
import { harness, VirtualClock } from "@weir/testkit";
import { describe, expect, test } from "vitest";
import * as z from "zod";

const loan = z.object({ id: z.int(), updated_at: z.string(), note: z.string() });
type Loan = z.infer<typeof loan>;
type Reads = ReturnType<typeof byTime<Loan>>;

const PAGE_SIZE = 3;
const MINUTE = 60_000;

/** An API that filters on "after this second", and whose rows may become visible late. */
class Library {
  readonly clock = new VirtualClock("2025-01-15T12:00:00Z");
  readonly windows: TimeWindow[] = [];
  rowsServed = 0;
  failing = false;
  pageMs = 0;
  readonly #rows = new Map<number, { row: Loan; visibleAt: number }>();

  write(id: number, note = "", { at = this.clock.now(), lateMs = 0 } = {}): void {
    const updated_at = `${new Date(at).toISOString().slice(0, 19)}Z`;
    this.#rows.set(id, { row: { id, updated_at, note }, visibleAt: this.clock.now() + lateMs });
  }

  get all(): Loan[] {
    return [...this.#rows.values()].map(({ row }) => row).sort((a, b) => a.id - b.id);
  }

  async *loans(window: TimeWindow, order: "oldest first" | "newest first") {
    const rows = this.#matching(window);
    if (order === "newest first") rows.reverse();
    for (let start = 0; start < rows.length; start += PAGE_SIZE) yield await this.#serve(rows.slice(start));
  }

  loansAfter(since: string | undefined, after: TimePosition | undefined): Promise<Loan[]> {
    const isPast = ({ id, updated_at }: Loan) =>
      !after || updated_at > after.time || (updated_at === after.time && id > Number(after.key));
    return this.#serve(this.#matching({ since }).filter(isPast));
  }

  #matching({ since }: TimeWindow): Loan[] {
    this.windows.push({ since });
    return [...this.#rows.values()]
      .filter(
        ({ row, visibleAt }) =>
          visibleAt <= this.clock.now() && !(Date.parse(row.updated_at) <= Date.parse(since ?? "")),
      )
      .map(({ row }) => row)
      .sort((a, b) => a.updated_at.localeCompare(b.updated_at) || a.id - b.id);
  }

  async #serve(rows: Loan[]): Promise<Loan[]> {
    if (this.pageMs > 0) await this.clock.sleep(this.pageMs);
    if (this.failing) throw new Error("The library is closed.");
    this.rowsServed += Math.min(rows.length, PAGE_SIZE);
    return rows.slice(0, PAGE_SIZE);
  }
}

const modes = {
  "any order": (api: Library): Reads =>
    byTime({
      field: "updated_at",
      lookback: "PT2H",
      list: (window) => api.loans(window, "newest first"),
    }),
  "oldest first": (api: Library): Reads =>
    byTime({
      field: "updated_at",
      lookback: "PT2H",
      ordered: true,
      list: (window) => api.loans(window, "oldest first"),
    }),
  "by timestamp and key": (api: Library): Reads =>
    byTime({
      field: "updated_at",
      lookback: "PT2H",
      key: "id",
      seek: ({ since, after }) => api.loansAfter(since, after),
    }),
};

function setUp(reads: (api: Library) => Reads) {
  const api = new Library();
  const connector = defineConnector({
    name: "source-library",
    config: z.object({}),
    resources: () => [resource({ name: "loans", document: loan, key: ["id"], ...reads(api) })],
  });
  const capture = harness(connector, { clock: api.clock });
  return { api, capture, clock: api.clock, inc: () => capture.stateOf("loans")?.inc };
}

describe.each(Object.entries(modes))("rows read in %s", (_, mode) => {
  test("may share a timestamp in any number", async () => {
    const { api, capture } = setUp(mode);
    for (let id = 1; id <= 10; id++) api.write(id, "", { at: 0 });
    await capture.runOnce();
    for (let id = 11; id <= 20; id++) api.write(id);
    await capture.runOnce();
    expect(capture.documents("loans")).toHaveLength(20);
  });

  test("are captured when they change again in the tick that was just read", async () => {
    const { api, capture } = setUp(mode);
    api.write(1, "first");
    await capture.runOnce();
    api.write(1, "second");
    await capture.runOnce();
    expect(capture.copy("loans")).toEqual(api.all);
  });

  test("are captured once if they become visible within the lookback", async () => {
    const { api, capture, clock } = setUp(mode);
    await capture.start();
    await clock.advance("PT7M");
    api.write(1, "", { lateMs: 119 * MINUTE });
    await clock.advance("PT6H");
    expect(capture.documents("loans")).toEqual(api.all);
  });

  test("are captured if future-dated, and do not drag the cursor", async () => {
    const { api, capture, clock, inc } = setUp(mode);
    await capture.runOnce();
    api.write(1, "", { at: Date.UTC(2099, 0) });
    await clock.advance("PT10M");
    expect((await capture.runOnce()).documents()).toHaveLength(1);
    expect(inc()).toMatchObject({ realtime: { cursor: "2025-01-15T12:08:59.000Z" } });
    api.write(2);
    await capture.runOnce();
    expect(capture.documents("loans")).toEqual(api.all);
  });

  test("survive a kill at any moment, and edits made while it was down", async () => {
    for (let moment = 0, killed = true; killed; moment++) {
      const { api, capture, clock } = setUp(mode);
      await capture.runOnce();
      for (let id = 1; id <= 8; id++) api.write(id, "", { at: clock.now() + (id >> 1) * 1000 });
      await clock.advance("P1D");
      let events = 0;
      const run = await capture.runOnce({ killAt: ({ type }) => type !== "log" && events++ === moment });
      killed = run.exitCode === undefined;
      api.write(1, "edited");
      await clock.advance("P1D");
      await capture.runOnce();
      expect(capture.copy("loans")).toEqual(api.all);
    }
  });

  test("leave the cursors alone when the read fails", async () => {
    const { api, capture, clock, inc } = setUp(mode);
    await capture.runOnce();
    const before = inc();
    api.write(1);
    api.failing = true;
    await clock.advance("P1D");
    expect((await capture.runOnce()).exitCode).toBe(1);
    expect(inc()).toEqual(before);
  });

  test("are not read by both passes when the read is slow enough to span turns", async () => {
    const { api, capture, clock } = setUp(mode);
    await capture.runOnce();
    for (let id = 1; id <= 30; id++) api.write(id, "", { at: clock.now() + id * 1000 });
    api.pageMs = 11_000;
    await clock.advance("P1D");
    await capture.runOnce();
    expect(capture.copy("loans")).toEqual(api.all);
    expect(api.rowsServed).toBeLessThan(2 * 30);
  });
});

test("a poll is one read, and the lookback pass stands in for it every half lookback", async () => {
  const { api, capture, clock } = setUp(modes["any order"]);
  await capture.start();
  await clock.advance("PT52M");
  api.windows.length = 0;
  await clock.advance("PT15M");
  expect(api.windows.map(({ since }) => since)).toEqual([
    "2025-01-15T12:48:59.000Z",
    "2025-01-15T09:59:59.000Z",
    "2025-01-15T12:58:59.000Z",
  ]);
});

test("only elapsed ticks are closed", async () => {
  const { capture, inc } = setUp((api) =>
    byTime({ field: "updated_at", tick: "P1D", list: (window) => api.loans(window, "oldest first") }),
  );
  await capture.runOnce();
  expect(inc()).toMatchObject({ realtime: { cursor: "2025-01-14T00:00:00.000Z" } });
});

test("rows before the start are left out", async () => {
  const start = "2025-01-15T11:50:00Z";
  const { api, capture, clock } = setUp((api) =>
    byTime({ field: "updated_at", start, list: (window) => api.loans(window, "oldest first") }),
  );
  api.write(1, "", { at: clock.now() - 20 * MINUTE });
  api.write(2);
  expect((await capture.runOnce()).documents()).toMatchObject([{ id: 2 }]);
});

test("an ordered backfill resumes at its last finished stamp", async () => {
  const { api, capture } = setUp(modes["oldest first"]);
  for (let id = 1; id <= 9; id++) api.write(id, "", { at: (id >> 1) * 1000 });
  await capture.runOnce({ killAt: (event) => event.type === "document" && event.doc.id === 7 });
  expect((await capture.runOnce()).documents().map(({ id }) => id)).toEqual([6, 7, 8, 9]);
});

test.each<[string, (api: Library) => Reads, RegExp]>([
  [
    "rows that are not in the promised order",
    (api) =>
      byTime({ field: "updated_at", ordered: true, list: (window) => api.loans(window, "newest first") }),
    /must come oldest first/,
  ],
  [
    "a seek that ignores its position",
    (api) =>
      byTime({ field: "updated_at", key: "id", seek: ({ since }) => api.loansAfter(since, undefined) }),
    /does not advance/,
  ],
  [
    "a field that is no timestamp",
    (api) => byTime({ field: "note", ordered: true, list: (window) => api.loans(window, "oldest first") }),
    /"note" is not an RFC 3339 timestamp/,
  ],
])("%s fail the binding", async (_, reads, message) => {
  const { api, capture } = setUp(reads);
  for (const id of [1, 2]) api.write(id, "", { at: id * 1000 });
  expect((await capture.runOnce()).messages("error")[0]).toMatch(message);
});
