import { discoverySnapshot, harness } from "@weir/testkit";
import { HttpResponse, http } from "msw";
import { expect, test } from "vitest";
import connector from "./sign-in-example.ts";

const config = { credentials: { access_token: "given-token" } };
const labels = [{ id: 1 }];

test("Flow accepts a config with a choice of credentials", async () => {
  expect(JSON.stringify(await discoverySnapshot(connector, { config }))).toContain("client_secret");
});

test.each([
  [config.credentials, "given-token"],
  [{ credentials_title: "OAuth", client_id: "app", client_secret: "app-secret" }, "granted-token"],
])("signs in with %j", async (credentials, token) => {
  const handlers = [
    http.post("/token", () => HttpResponse.json({ access_token: "granted-token" })),
    http.get("/labels", ({ request }) =>
      HttpResponse.json(labels, {
        status: request.headers.get("authorization") === `Bearer ${token}` ? 200 : 401,
      }),
    ),
  ];
  const capture = harness(connector, { config: { credentials }, handlers });
  await capture.runOnce();
  expect(capture.copy("labels")).toEqual(labels);
});

test.each([
  ["Over the rate limit.", { "retry-after": "90" }, 90_000],
  ["Over the rate limit.", undefined, 500],
])("waits out a 403 that says %j, with headers %j", async (message, headers, leastWaitMs) => {
  const times: number[] = [];
  const answer = (): Response =>
    times.push(capture.clock.now()) > 1
      ? HttpResponse.json(labels)
      : HttpResponse.json({ message }, { status: 403, headers });
  const capture = harness(connector, { config, handlers: [http.get("/labels", answer)] });
  expect((await capture.runOnce()).messages("error")).toEqual([]);
  expect(Number(times[1]) - Number(times[0])).toBeGreaterThanOrEqual(leastWaitMs);
  expect(capture.copy("labels")).toEqual(labels);
});
