import { byParent, byTime, defineConnector, resource, urlPath } from "@weir/sdk";
import { harness } from "@weir/testkit";
import { HttpResponse, http } from "msw";
import { expect, test } from "vitest";
import * as z from "zod";

type Issue = { number: number; updated_at: string };

const connector = defineConnector({
  name: "source-tracker",
  config: z.object({}),
  resources: ({ http }) => {
    const api = http.client({ baseUrl: "https://tracker.example" });
    const issues = byTime<Issue>({ field: "updated_at", list: (query) => api.pages("/issues", { query }) });
    const comments = byParent({
      parent: issues,
      parentKey: ["number"],
      children: (issue) => api.pages<{ id: number }>(urlPath`/issues/${issue.number}/comments`),
    });
    return [
      resource({ name: "comments", document: z.looseObject({ id: z.int() }), key: ["id"], ...comments }),
    ];
  },
});

test("comments follow issues that are listed by `since`", async () => {
  const issues = [1, 2].map((number) => ({
    number,
    updated_at: "2024-06-01T00:00:00Z",
    comments: [{ id: number }],
  }));
  const capture = harness(connector, {
    handlers: [
      http.get("/issues", ({ request }) => {
        const since = new URL(request.url).searchParams.get("since") ?? "";
        return HttpResponse.json(issues.filter((issue) => issue.updated_at >= since));
      }),
      http.get("/issues/:number/comments", ({ params }) =>
        HttpResponse.json(issues[Number(params.number) - 1]?.comments),
      ),
    ],
  });
  await capture.runOnce();
  await capture.clock.advance("PT5M");
  issues[1] = { number: 2, updated_at: new Date(capture.clock.now()).toISOString(), comments: [{ id: 3 }] };
  await capture.clock.advance("PT5M");

  const { requests } = await capture.runOnce();
  expect(requests.map(({ url }) => url.pathname)).not.toContain("/issues/1/comments");
  expect(capture.copy("comments")).toEqual([{ id: 1 }, { id: 3 }]);
});
