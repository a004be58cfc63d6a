import { byWindow, defineConnector, type IncrementalReads, resource, type Window } from "@weir/sdk";
import { harness, Random, VirtualClock } from "@weir/testkit";
import { expect } from "vitest";
import * as z from "zod";

export const DAY_MS = 86_400_000;
export const START = "2025-01-01T00:00:00.000Z";
export type Row = { id: string; at?: number; owner?: string; version?: number };

/** The time that is this many days after the start. */
export const day = (days: number) => Date.parse(START) + days * DAY_MS;
/** A window as days after the start. */
const daysOf = ({ start, end }: Window) => [start, end].map((bound) => (Date.parse(bound) - day(0)) / DAY_MS);
export const sorted = (rows: Iterable<Row>) => [...rows].sort((a, b) => (a.id < b.id ? -1 : 1));
export const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

export class TooLarge extends Error {}
export const split = { when: (error: unknown) => error instanceof TooLarge, minimum: "P1D" };

/** An API without HTTP: each request is recorded, takes a random time, and may fail. */
export class Api {
  readonly clock: VirtualClock;
  readonly random: Random;
  requests: string[] = [];
  fails = (_request: string) => false;
  latencyMs = (_request: string) => this.random.int(0, 50);
  inFlight = 0;
  mostInFlight = 0;

  constructor(today: number, seed = 0) {
    this.clock = new VirtualClock(day(today));
    this.random = new Random(seed);
  }

  async request<Answer>(request: string, answer: () => Answer): Promise<Answer> {
    this.requests.push(request);
    this.mostInFlight = Math.max(this.mostInFlight, ++this.inFlight);
    const ms = this.latencyMs(request);
    if (ms > 0) await this.clock.sleep(ms);
    this.inFlight -= 1;
    if (this.fails(request)) throw new Error(`${request} is down.`);
    return answer();
  }

  /** Two rows to a page, by offset. */
  async *pages(request: string, rows: () => Row[]): AsyncGenerator<Row[]> {
    for (let offset = 0, more = true; more; offset += 2) {
      const all = await this.request(offset ? `${request} +${offset}` : request, rows);
      more = offset + 2 < all.length;
      yield all.slice(offset, offset + 2);
    }
  }

  /** Ten-day windows over `rows`, newest first. Requests are named like "posts 0,10". */
  windows(name: string, rows: () => Row[], refuses = (_from: number, _to: number) => false) {
    return byWindow({
      ...{ start: START, step: "P10D", lookback: "PT0S", split },
      list: (window) => {
        const [from = 0, to = 0] = daysOf(window);
        return this.pages(`${name} ${from},${to}`, () => {
          if (refuses(from, to)) throw new TooLarge();
          return within(window, rows()).sort((a, b) => Number(b.at) - Number(a.at));
        });
      },
    });
  }

  /** Rows between two times, many of them at midnight, where windows meet. */
  history(prefix: string, count: number, fromMs = day(0)): Row[] {
    return seeds(count).map((index) => {
      const at = this.random.int(fromMs, this.clock.now() - 1);
      return {
        id: `${prefix}-${index}`,
        at: this.random.chance(0.4) ? Math.max(fromMs, at - (at % DAY_MS)) : at,
      };
    });
  }

  /** The requests since the last call. */
  take(): string[] {
    return this.requests.splice(0);
  }

  /** A capture of one stream, named "rows". */
  capture(reads: IncrementalReads<Row, never>) {
    const rows = resource({ name: "rows", document: z.object({ id: z.string() }), key: ["id"], ...reads });
    const connector = defineConnector({ name: "source-test", config: z.object({}), resources: () => [rows] });
    return harness(connector, { clock: this.clock });
  }
}

export function within({ start, end }: Window, rows: Row[]): Row[] {
  return rows.filter(({ at = 0 }) => at >= Date.parse(start) && at < Date.parse(end));
}

type Capture = ReturnType<Api["capture"]>;

/** Runs a few times, each failing at random requests or killed at a random point, and then once undisturbed. */
export async function runThroughFaults(api: Api, capture: Capture, between = async () => {}) {
  const { random } = api;
  for (let attempt = 0; attempt < 4; attempt++) {
    const [failRate, lastRequest] = [random.pick([0, 0.05, 0.3]), random.int(1, 40)];
    let eventsLeft = random.int(1, 80);
    api.take();
    api.fails = () => random.chance(failRate);
    await capture.runOnce({ killAt: () => --eventsLeft === 0 || api.requests.length >= lastRequest });
    await between();
  }
  api.fails = () => false;
  const run = await capture.runOnce();
  expect(run.messages("error")).toEqual([]);
  expect(run.exitCode).toBe(0);
}
