import { expect, test } from "vitest";
import { PASSING_FAULTS } from "../simulator/index.ts";
import {
  AS_JSON,
  compare,
  ENDPOINT,
  LOGIN,
  orderBy,
  query,
  simulatorWithClient,
  where,
} from "./simulator-client.ts";

const LOOKUP = "<lookup><object>VENDOR</object></lookup>";
const recently = compare("greaterthan", "ACCESSTIME", "01/01/2025");
const sessionIn = (answer: string) => /<sessionid>.*<\/sessionid>/.exec(answer)?.[0] ?? "";

test("a session lasts while it is used, and only at the endpoint that login named", async () => {
  const { clock, send } = simulatorWithClient({ movesEndpoint: true });
  const answer = await send("<getAPISession/>");
  const [auth, url] = [sessionIn(answer), /<endpoint>(.*)<\/endpoint>/.exec(answer)?.[1]];
  expect(await send(LOOKUP, { auth, url: ENDPOINT })).toContain("Invalid session");
  for (const [idle, expected] of [
    ["PT5H", "<Fields>"],
    ["PT5H", "<Fields>"],
    ["PT7H", "Invalid session"],
  ] as const) {
    await clock.advance(idle);
    expect(await send(LOOKUP, { auth, url })).toContain(expected);
  }
});

test("each wrong credential is refused at its own level", async () => {
  const { sage, send } = simulatorWithClient();
  expect(await send(LOOKUP, { auth: LOGIN.replace("secret", "guess") })).toMatch(
    /<authentication><status>failure.*Sign-in information/,
  );
  sage.sessions.senderAuthorized = false;
  expect(await send(LOOKUP)).toContain("The sender ID &#039;example_sender&#039; is not authorized");
  sage.sessions.credentials.sender_password = "changed";
  expect(await send(LOOKUP)).toMatch(/<control><status>failure.*Incorrect Intacct XML Partner ID/);
  expect(sage.sessions.failedLogins).toBe(2);
});

test("uniqueid refuses a function id that was used before", async () => {
  const { send } = simulatorWithClient();
  expect(await send(LOOKUP, { uniqueid: true })).toContain("<Fields>");
  expect(await send(LOOKUP, { uniqueid: true })).toContain("already been recorded");
});

test("permissions stop a query but not a lookup, and the audit refusal has no number", async () => {
  const { sage, send } = simulatorWithClient();
  sage.denied.add("VENDOR").add("AUDITHISTORY");
  expect(await send(LOOKUP)).toContain("<ID>VENDORID</ID>");
  expect(await send(query("VENDOR", "NAME"))).toContain("PL04000005");
  expect(await send(query("AUDITHISTORY", "ID"))).toMatch(
    /<errorno><\/errorno>.*You do not have permission to view audit history/,
  );
});

test("the audit log keys each object in its own way, and knows nothing of lines", async () => {
  const { sage, rows } = simulatorWithClient();
  sage.create("APBILLITEM", {}, { header: sage.create("APBILL") });
  sage.delete("APBILL", 1);
  for (const object of ["VENDOR", "PROJECT"]) sage.delete(object, sage.create(object, { PROJECTID: "77" }));
  expect(
    await rows(
      "AUDITHISTORY",
      "OBJECTTYPE OBJECTKEY",
      where(compare("equalto", "ACCESSMODE", "D")) + orderBy("ID"),
    ),
  ).toEqual([
    { OBJECTTYPE: "apbill", OBJECTKEY: "1" },
    { OBJECTTYPE: "vendor", OBJECTKEY: "1--REC" },
    { OBJECTTYPE: "project", OBJECTKEY: "77" },
  ]);
  expect(sage.ids("APBILLITEM")).toEqual([]);
});

test("the audit log can answer an unsupported filter with no rows and no error", async () => {
  const { sage, rows } = simulatorWithClient({ auditSeveralTypes: "no-rows", auditUnfiltered: "no-rows" });
  sage.create("VENDOR");
  expect(await rows("AUDITHISTORY", "ID", where(recently))).toEqual([]);
  expect(
    await rows("AUDITHISTORY", "ID", where(recently, compare("in", "OBJECTTYPE", "vendor", "item"))),
  ).toEqual([]);
  expect(
    await rows("AUDITHISTORY", "ID", where(recently, compare("equalto", "OBJECTTYPE", "vendor"))),
  ).toHaveLength(1);
});

test("saving a header drops the lines not sent again, and may renumber the rest", () => {
  const { sage } = simulatorWithClient();
  sage.generate("GLBATCH", 1, { lines: 3 });
  expect(sage.saveLines("GLENTRY", 1, [{ id: 2 }, {}])).toEqual([2, 4]);
  sage.quirks.survivingLines = "get-new-keys";
  sage.saveLines("GLENTRY", 1, [{ id: 2 }]);
  expect(sage.ids("GLENTRY")).toEqual([5]);
});

test("a late change surfaces in order, and a stale read goes back in time", async () => {
  const { sage, clock, rows } = simulatorWithClient();
  const id = sage.create("ITEM", { NAME: "first" });
  await clock.advance("PT1M");
  sage.update("ITEM", id, { NAME: "second" }, { lagMs: 600_000 });
  sage.update("ITEM", id, { NAME: "third" });
  expect(sage.documents("ITEM")).toMatchObject([{ NAME: "third" }]);
  expect(await rows("ITEM", "NAME")).toEqual([{ NAME: "first" }]);
  await clock.advance("PT10M");
  expect(await rows("ITEM", "NAME")).toEqual([{ NAME: "third" }]);
  sage.staleMs = 60_000;
  expect(await rows("ITEM", "NAME")).toEqual([{ NAME: "first" }]);
});

test.each(PASSING_FAULTS.filter((fault) => fault !== "extra-root"))(
  "%s spoils one answer, and then passes",
  async (fault) => {
    const { sage, clock, send, keys } = simulatorWithClient();
    sage.generate("ITEM", 3);
    const auth = sessionIn(await send("<getAPISession/>"));
    sage.fail(fault);
    const spoilt = await clock.run(send(query("ITEM", "RECORDNO", AS_JSON), { auth }));
    expect(() => JSON.parse(spoilt)).toThrow();
    expect(await keys("ITEM")).toEqual([1, 2, 3]);
  },
);

test("a request over the concurrency limit gets a 429, and is not billed", async () => {
  const { sage, clock, post } = simulatorWithClient({ maxConcurrency: 1, latencyMs: 300 });
  const answers = await clock.run(Promise.all([post(query("ITEM", "NAME")), post(query("ITEM", "NAME"))]));
  expect(answers.map(({ status }) => status)).toEqual([200, 429]);
  expect(sage.usage).toMatchObject({ billed: 1, queriesByObject: { ITEM: 1 }, peakConcurrency: 2 });
});
