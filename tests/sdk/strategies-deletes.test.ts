import {
  bySnapshot,
  byTime,
  childSnapshot,
  confirmEach,
  defineConnector,
  type HttpClient,
  type Resource,
  resource,
  urlPath,
  withRescan,
} from "@weir/sdk";
import { harness } from "@weir/testkit";
import { HttpResponse, http } from "msw";
import { describe, expect, test } from "vitest";
import * as z from "zod";

const loan = z.looseObject({ id: z.int(), updated_at: z.iso.datetime() });
const loans = { name: "loans", document: loan, key: ["id"] } as const;

/** Six loans, two to a numbered page. `answers` overrides the status of a request for one of them. */
function library(define: (api: HttpClient) => Resource) {
  const source = {
    rows: [1, 2, 3, 4, 5, 6].map((id) => ({ id, updated_at: "2020-01-01T00:00:00Z" })),
    answers: new Map<number, number>(),
    afterPage() {},
  };
  const connector = defineConnector({
    name: "source-library",
    config: z.object({}),
    resources: ({ http }) => [define(http.client({ baseUrl: "https://library.example" }))],
  });
  const handlers = [
    http.get("/loans", ({ request }) => {
      const url = new URL(request.url);
      const page = Number(url.searchParams.get("page") ?? 1);
      const listed = source.rows.filter((row) => row.updated_at >= (url.searchParams.get("since") ?? ""));
      url.searchParams.set("page", String(page + 1));
      if (listed.length > 0) source.afterPage();
      const headers = listed.length > 2 * page ? { link: `<${url}>; rel="next"` } : undefined;
      return HttpResponse.json(listed.slice(2 * page - 2, 2 * page), { headers });
    }),
    http.get("/loans/:id", ({ params }) => {
      const id = Number(params.id);
      const status = source.answers.get(id) ?? (source.rows.some((row) => row.id === id) ? 200 : 404);
      return HttpResponse.json({ id }, { status });
    }),
  ];
  const capture = harness(connector, { handlers });
  const ids = () => capture.copy("loans").map(({ id }) => id);
  const nextScan = async () => {
    await capture.clock.advance("P2D");
    return capture.runOnce();
  };
  return { source, capture, ids, nextScan };
}

const confirmed = (api: HttpClient) =>
  resource(
    { name: "loans", document: loan, key: ["id"] },
    withRescan("P1D", byTime({ field: "updated_at", list: (query) => api.pages("/loans", { query }) }), {
      confirm: confirmEach(({ id }, { signal }) => api.get(urlPath`/loans/${id}`, { signal })),
    }),
  );

test.each<[string, (api: HttpClient) => Resource]>([
  ["bySnapshot", (api) => resource(loans, bySnapshot({ list: () => api.pages("/loans") }))],
  [
    "childSnapshot",
    (api) =>
      resource(
        loans,
        childSnapshot({ parents: () => [{ id: 1 }], parentKey: ["id"], children: () => api.pages("/loans") }),
      ),
  ],
  ["withRescan and confirmEach", confirmed],
])("%s keeps a row that shifting pages skipped", async (_, define) => {
  const { source, capture, ids, nextScan } = library(define);
  await capture.runOnce();
  source.afterPage = () => {
    source.rows = source.rows.filter(({ id }) => id !== 1);
  };
  expect((await nextScan()).tombstones("loans")).toEqual([]);
  await nextScan();
  expect(ids()).toEqual([2, 3, 4, 5, 6]);
});

test.each<[string, (api: HttpClient) => Resource]>([
  [
    "bySnapshot",
    (api) => resource(loans, bySnapshot({ list: () => api.pages("/loans"), stablePaging: true })),
  ],
  [
    "withRescan",
    (api) => {
      const changes = byTime<z.input<typeof loan>>({
        field: "updated_at",
        list: (query) => api.pages("/loans", { query }),
      });
      return resource(loans, withRescan("P1D", changes, { stablePaging: true }));
    },
  ],
])("%s lists once before a delete if paging is stable", async (_, define) => {
  const { source, capture, ids, nextScan } = library(define);
  await capture.runOnce();
  source.rows.pop();
  const { requests } = await nextScan();
  expect(requests.filter(({ url }) => url.search === "")).toHaveLength(1);
  expect(ids()).toEqual([1, 2, 3, 4, 5]);
});

describe("confirmEach", () => {
  test.each([
    [404, [1, 2, 3, 4, 5]],
    [410, [1, 2, 3, 4, 5]],
    [200, [1, 2, 3, 4, 5, 6]],
  ])("asks for the absent row alone, and takes a %i at its word", async (status, left) => {
    const { source, capture, ids, nextScan } = library(confirmed);
    await capture.runOnce();
    source.rows.pop();
    source.answers.set(6, status);
    const { requests } = await nextScan();
    expect(requests.map(({ url }) => url.pathname).filter((path) => path !== "/loans")).toEqual(["/loans/6"]);
    expect(ids()).toEqual(left);
  });

  test("takes no other error for a delete", async () => {
    const { source, capture, ids, nextScan } = library(confirmed);
    await capture.runOnce();
    source.rows.pop();
    source.answers.set(6, 403);
    expect((await nextScan()).messages("error").join()).toContain("HTTP 403");
    expect(ids()).toContain(6);
  });
});
