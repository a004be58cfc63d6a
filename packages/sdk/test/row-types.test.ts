// `tsc` checks this file too, so each expected error is a test of the types.
import { expect, expectTypeOf, test } from "vitest";
import * as z from "zod";
import {
  byParent,
  byPartition,
  bySnapshot,
  bySyncToken,
  byTime,
  byWindow,
  childSnapshot,
  confirmEach,
  type HttpClient,
  resource,
  withRescan,
} from "../src/index.ts";

const document = z.looseObject({ id: z.int(), updated_at: z.string() });
type Loan = z.input<typeof document>;
const loans = { name: "loans", document, key: ["id"] } as const;
const api: Pick<HttpClient, "pages"> = { async *pages() {} };
const windows = { start: "2025-01-01", step: "P30D" };
const members = byWindow({ ...windows, list: () => [{ member: "a" }] });
const timed = byTime<Loan>({ field: "updated_at", list: () => [] });

test("`document` types the rows of a strategy, however deep its request is", () => {
  const streams = [
    resource(loans, byTime({ field: "updated_at", list: (query) => api.pages("/", { query }) })),
    resource(loans, withRescan("P1D", byTime({ field: "updated_at", list: () => api.pages("/") }))),
    resource(
      loans,
      byPartition({
        list: () => ["a"],
        id: (branch) => branch,
        each: (branch) => byWindow({ ...windows, list: (query) => api.pages(branch, { query }) }),
      }),
    ),
    resource(
      loans,
      byParent({ parent: members, parentKey: ["member"], children: ({ member }) => api.pages(member) }),
    ),
    resource(loans, bySnapshot({ list: ({ signal }) => api.pages("/", { signal }) })),
    resource(
      loans,
      childSnapshot({
        parents: () => [{ member: "a" }],
        parentKey: ["member"],
        children: ({ member }) => api.pages(member),
      }),
    ),
    resource(
      loans,
      byPartition({
        list: () => ["a"],
        id: (branch) => branch,
        each: (branch) => byTime({ field: "updated_at", list: (query) => api.pages(branch, { query }) }),
      }),
    ),
  ];
  expect(streams.filter(({ fetchSnapshot }) => fetchSnapshot)).toHaveLength(2);
});

test("rows and fields that the document does not allow are refused", () => {
  // @ts-expect-error: ids are integers
  resource(loans, bySnapshot({ list: () => [{ id: "a", updated_at: "" }] }));
  // @ts-expect-error: members are not loans
  resource(loans, members);
  const closed = { ...loans, document: z.object(document.shape) };
  // @ts-expect-error: no such field
  resource(closed, byTime({ field: "changed_at", list: () => [] }));
  // @ts-expect-error: a key scan inside a partition
  byPartition({ list: () => ["a"], id: String, each: () => withRescan("P1D", timed) });
  expect(() => resource({ name: "loans", document }, timed)).toThrow("needs a key");
});

test("`confirm` is given the key fields, and no others", () => {
  const check = async (key: { id: number }) => key;
  resource(
    loans,
    withRescan("P1D", timed, {
      async confirm(keys) {
        expectTypeOf(keys).toEqualTypeOf<{ id: number }[]>();
        return keys;
      },
    }),
  );
  resource(
    loans,
    byParent({
      parent: members,
      parentKey: ["member"],
      children: ({ member }) => api.pages(member),
      confirm: confirmEach((key) => {
        expectTypeOf(key).toEqualTypeOf<{ id: number }>();
        return check(key);
      }),
    }),
  );
  resource(
    loans,
    bySyncToken({
      read: async () => ({ docs: [], token: "t" }),
      keyScan: { interval: "P1D", confirm: confirmEach((key) => check(key)) },
    }),
  );
  // @ts-expect-error: a key has no timestamp
  resource(loans, withRescan("P1D", timed, { confirm: confirmEach(async (key) => key.updated_at) }));
});

test("away from a resource, a key is some of a row's fields", () => {
  const reads = withRescan("P1D", timed, {
    async confirm(keys) {
      expectTypeOf(keys).toEqualTypeOf<Partial<Loan>[]>();
      return keys;
    },
  });
  expect(resource(loans, reads).keyScan?.confirm).toBeDefined();
  expect(resource({ ...loans, ...reads }).keyScan?.confirm).toBeDefined();
});

test("a member may not come from both the definition and the strategy", () => {
  const definition = { ...loans, ...withRescan("P1D", timed) };
  expect(() => resource(definition, timed)).toThrow("both in its definition and in its strategy");
});
