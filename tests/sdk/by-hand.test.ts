import { harness } from "@weir/testkit";
import { HttpResponse, http } from "msw";
import { expect, test } from "vitest";
import connector from "./by-hand-example.ts";

test("a subtask written by hand follows a numbered feed across runs", async () => {
  const events = [{ loans: [{ id: 1 }, { id: 2 }] }, { loans: [{ id: 3 }] }];
  const feed = http.get("/feed", ({ request }) => {
    const after = Number(new URL(request.url).searchParams.get("after"));
    return HttpResponse.json({
      last: Math.min(after + 1, events.length),
      loans: [],
      returned: [],
      ...events[after],
    });
  });
  const weir = harness(connector, { handlers: [feed] });
  await weir.runOnce();
  events.push({ returned: [{ id: 2 }] });
  expect((await weir.runOnce()).requests).toHaveLength(2);
  expect(weir.copy("loans")).toEqual([{ id: 1 }, { id: 3 }]);
});
