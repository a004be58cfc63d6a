import {
  bySyncToken,
  defineConnector,
  HttpError,
  type JsonObject,
  type Refusal,
  resource,
  type TokenPage,
  type TokenSource,
} from "@weir/sdk";
import { type HarnessOptions, harness, type Run, VirtualClock } from "@weir/testkit";
import { http } from "msw";
import * as z from "zod";

export type Item = { id: string; at: number; edits: number; shelf: string };
export type Query = Partial<Record<"token" | "page" | "from" | "to" | "shelf", string>>;

export const REFUSED = { token: 410, page: 409, range: 422 };
export const RANGES = { timeOf: (item: Item) => item.at, idOf: (item: Item) => item.id, serialPages: 2 };
export const item = z.looseObject({ id: z.string(), at: z.number(), edits: z.number(), shelf: z.string() });
const START = Date.parse("2024-01-01T00:00:00Z");

/** An API whose tokens are "t" and a count of changes, and whose pages hold three rows. */
export class Feed {
  readonly clock = new VirtualClock();
  tokenMarks: "start" | "end" = "start";
  /** A token that came from a filtered request shows no changes. */
  tokensKeepFilters = false;
  /** Runs before each request is answered. A status that it returns is the answer. */
  before: (query: Query) => number | undefined = () => undefined;
  /** May change each answer. */
  after = (answer: JsonObject): JsonObject => answer;
  /** How far each row's `at` is from the time that the API sorts and filters by. */
  driftMs = 0;
  #version = 0;
  #made = 0;
  readonly #rows = new Map<string, Item & { changed: number }>();

  constructor(count = 0) {
    for (let index = 0; index < count; index++) this.add();
  }

  /** By default, rows are a day apart. */
  add({ shelf = "a", at = START + this.#made * 86_400_000 } = {}): string {
    const id = `i${String(this.#made++).padStart(5, "0")}`;
    this.#rows.set(id, { id, at, edits: 0, shelf, changed: ++this.#version });
    return id;
  }

  edit(id = "i00000"): void {
    const row = this.#rows.get(id);
    if (row) this.#rows.set(id, { ...row, edits: row.edits + 1, changed: ++this.#version });
  }

  remove(id = "i00000"): void {
    this.#rows.delete(id);
  }

  get token(): string {
    return `t${this.#version}`;
  }

  truth(): Item[] {
    return [...this.#rows.values()].map(({ changed: _, ...row }) => ({ ...row, at: row.at + this.driftMs }));
  }

  readonly handlers = [
    http.get("*/items", ({ request }) => {
      const query: Query = Object.fromEntries(new URL(request.url).searchParams);
      const status = this.before(query);
      return status ? new Response("No.", { status }) : Response.json(this.after(this.#answer(query)));
    }),
  ];

  #answer({ token, page, from = "-Infinity", to = "Infinity", shelf }: Query): JsonObject {
    const [startVersion = this.#version, lastAt = -Infinity, lastId = ""] = page ? JSON.parse(page) : [];
    const tied = token?.endsWith("!") || (this.tokensKeepFilters && Number.isFinite(Number(from)));
    const since = token?.endsWith("!") ? Infinity : Number(token?.slice(1) ?? 0);
    const rest = [...this.#rows.values()]
      .filter((row) => row.changed > since && row.shelf === (shelf ?? row.shelf))
      .filter(({ at }) => at >= Number(from) && at <= Number(to))
      .filter(({ at, id }) => at > lastAt || (at === lastAt && id > lastId))
      .sort((a, b) => a.at - b.at);
    const rows = rest.slice(0, 3).map(({ changed: _, ...row }) => ({ ...row, at: row.at + this.driftMs }));
    if (rest.length > 3) return { rows, next: JSON.stringify([startVersion, rest[2]?.at, rest[2]?.id]) };
    return {
      rows,
      token: `t${this.tokenMarks === "start" ? startVersion : this.#version}${tied ? "!" : ""}`,
    };
  }
}

export function sourceOf(api: { get(path: string, options: object): Promise<unknown> }) {
  return {
    async read({ token, page, partition, created }, { signal }) {
      const answer = await api.get("/items", {
        query: { token, page, shelf: partition, ...created },
        signal,
      });
      const { rows, ...rest } = answer as { rows: Item[] } & Omit<TokenPage<Item>, "docs">;
      return { docs: rows, ...rest };
    },
    refused: (error) =>
      (Object.keys(REFUSED) as Refusal[]).find(
        (what) => error instanceof HttpError && error.status === REFUSED[what],
      ),
  } satisfies TokenSource<Item>;
}

/** A harness for the stream "items", read by `bySyncToken` with these further options. */
export function capture(feed: Feed, { scans = true, ...options } = {}, harnessOptions: HarnessOptions = {}) {
  const connector = defineConnector({
    name: "source-feed",
    config: z.object({}),
    resources: ({ http }) => {
      const api = http.client({ baseUrl: "https://feed.example", retries: 0, concurrency: 16 });
      const reads = bySyncToken<Item>({ ...sourceOf(api), keyScan: { interval: "P1D" }, ...options });
      const keyScan = scans ? reads.keyScan : undefined;
      return [resource({ name: "items", document: item, key: ["id"], ...reads, keyScan })];
    },
  });
  return harness(connector, { handlers: feed.handlers, clock: feed.clock, ...harnessOptions });
}

export const stateWith = (inc: JsonObject) => ({ bindingStateV1: { items: { inc } } });

export const queries = (run: Run): Query[] =>
  run.requests.map(({ url }) => Object.fromEntries(url.searchParams));

/** Kills the run as it is about to make a request, once it has made this many. */
export const afterRequests = (count: number) => ({
  killAt: (event: { type: string }, run: Run) => event.type === "request" && run.requests.length >= count,
});
