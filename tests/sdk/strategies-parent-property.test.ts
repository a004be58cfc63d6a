import { byParent, byPartition, byTime, type IncrementalReads, subtask, tokenCursor } from "@weir/sdk";
import { expect, test } from "vitest";
import { Api, DAY_MS, type Row, runThroughFaults, seeds, sorted } from "./strategies-fixture.ts";

type Parents = (api: Api, posts: Row[]) => IncrementalReads<Row, never>;

const parents: Record<string, Parents> = {
  windows: (api, posts) =>
    api.windows(
      "posts",
      () => posts,
      (from, to) => to - from > 6,
    ),
  "partitioned windows": (api, posts) =>
    byPartition({
      list: () => [0, 1],
      id: (half) => half,
      each: (half) => api.windows(`posts${half}`, () => posts.filter(({ at = 0 }) => at % 2 === half)),
    }),
  "changes since a time": (api, posts) =>
    byTime<Row & { updated: string }>({
      field: "updated",
      lag: "PT0S",
      async *list({ since }) {
        const changed = () => posts.filter(({ at = 0 }) => !since || at >= Date.parse(since));
        for await (const page of api.pages("posts", changed))
          yield page.map((post) => ({ ...post, updated: new Date(post.at ?? 0).toISOString() }));
      },
    }),
  "a feed whose cursor comes with its rows": (api, posts) => ({
    fetchChanges: subtask<Row, [string]>({
      cursor: tokenCursor,
      start: () => [""],
      async *fetch([last]) {
        for await (const docs of api.pages("feed", () => posts.filter(({ id }) => id > last))) {
          yield { docs, cursor: [docs.at(-1)?.id ?? last] };
        }
      },
    }),
  }),
};

function childrenOf(api: Api, parent: IncrementalReads<Row, never>, rows: Row[], scanInterval: string) {
  const list = (owners: Row[]) =>
    api.pages("children", () => rows.filter(({ owner }) => owners.some(({ id }) => id === owner)));
  const common = { parent, parentKey: ["id"] as const, scanInterval, concurrency: api.random.int(1, 4) };
  return api.random.chance(0.5)
    ? byParent({ ...common, children: (owner) => list([owner]) })
    : byParent({ ...common, batch: { size: 2, children: list, parentOf: ({ owner }) => ({ id: owner }) } });
}

/** Posts, their comments, and replies to those. Odd seeds capture the third level. */
function forum(seed: number, read: Parents, scanInterval: string) {
  const api = new Api(20, seed);
  // Slow enough that tasks run out of their turns.
  api.latencyMs = () => api.random.int(0, 4_000);
  const [posts, comments, replies]: [Row[], Row[], Row[]] = [[], [], []];
  const offspring = (owners: Row[]) =>
    owners.flatMap(({ id }) =>
      seeds(api.random.int(0, 3)).map((index) => ({ id: `${id}/${index}`, owner: id })),
    );
  const add = (added: Row[]) => {
    const theirs = offspring(added);
    posts.push(...added);
    comments.push(...theirs);
    replies.push(...offspring(theirs));
  };
  add(api.history("0", 6));
  const second = childrenOf(api, read(api, posts), comments, scanInterval);
  const capture = api.capture(seed % 2 ? childrenOf(api, second, replies, scanInterval) : second);
  const alive = (rows: Row[], owners: Row[]) =>
    rows.filter(({ owner }) => owners.some(({ id }) => id === owner));
  const truth = () => sorted(seed % 2 ? alive(replies, alive(comments, posts)) : alive(comments, posts));
  const addLater = async () => {
    const since = api.clock.now();
    await api.clock.advance(api.random.int(1, 3 * DAY_MS));
    add(api.history(`${since}`, 2, since));
  };
  return { api, levels: [posts, comments, replies] as const, capture, truth, addLater };
}

test.each(Object.entries(parents))(
  "over %s, the cursor alone loses no child, whatever fails or is killed",
  { timeout: 120_000 },
  async (_, read) => {
    for (const seed of seeds(50)) {
      const { api, capture, truth, addLater } = forum(seed, read, "P1000D");
      await runThroughFaults(api, capture, addLater);
      expect(capture.copy("rows"), `seed ${seed}`).toEqual(truth());
    }
  },
);

test.each(Object.entries(parents))(
  "over %s, key scans find silent edits and deletes at every level",
  { timeout: 120_000 },
  async (_, read) => {
    for (const seed of seeds(20)) {
      const { api, levels, capture, truth, addLater } = forum(seed, read, "P1D");
      await runThroughFaults(api, capture, async () => {
        const rows = api.random.pick(levels);
        rows.splice(api.random.int(0, rows.length - 1), 1);
        Object.assign(api.random.pick(api.random.pick(levels)) ?? {}, { version: api.clock.now() });
        await addLater();
        await api.clock.advance("P1D");
      });
      expect(capture.copy("rows"), `seed ${seed}`).toEqual(truth());
    }
  },
);
