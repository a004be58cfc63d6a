import { Random } from "@weir/testkit";
import { expect, test } from "vitest";
import { AS_JSON, compare, orderBy, query, simulatorWithClient, where } from "./simulator-client.ts";

const isOne = compare("equalto", "RECORDNO", 1);

test.each([
  ["a filter with two children", `<filter>${isOne}${isOne}</filter>`],
  ["an `and` with one child", `<filter><and>${isOne}</and></filter>`],
  ["1,001 values in `in`", where(compare("in", "RECORDNO", ...Array(1001).keys()))],
  ["no values in `in`", where(compare("in", "RECORDNO"))],
  ["a value in `isnull`", where(compare("isnull", "NAME", "x"))],
  ["a page of 2,001", "<pagesize>2001</pagesize>"],
  [
    "options out of order",
    "<options><returnformat>json</returnformat><showprivate>true</showprivate></options>",
  ],
  ["a bare ampersand", where(compare("equalto", "NAME", "A & B"))],
  ["an unclosed element", "<pagesize>5"],
])("refuses %s as malformed", async (_, rest) => {
  const { sage, send } = simulatorWithClient();
  expect(await send(query("VENDOR", "RECORDNO", rest))).toContain("XL03000003");
  expect(sage.usage.malformed).toBe(1);
});

test.each([
  [query("NOPE", "RECORDNO"), "<errorno>Query Failed</errorno>"],
  [query("GLDETAIL", "STATUS"), "Field requested is not valid: gldetail.STATUS"],
  [query("VENDOR", "*"), "XL03000010"],
  [query("AUDITHISTORY", "RECORDNO"), "XL03000010"],
  [query("PROJECT", "NAME CFDA PAYER"), "cannot be queried:\n\tproject: [CFDA, PAYER]"],
  [
    query("VENDOR", "NAME", where(compare("greaterthan", "WHENMODIFIED", "2025-01-01T00:00:00Z"))),
    "DL02000001",
  ],
  [query("VENDOR", "NAME", where(compare("greaterthan", "WHENMODIFIED", "02/30/2025"))), "DL02000001"],
])("fails %s in an XML envelope, though JSON was asked for", async (call, reason) => {
  const answer = await simulatorWithClient().send(call.replace("</query>", `${AS_JSON}</query>`));
  expect(answer).toMatch(/^<\?xml.*<result><status>failure/s);
  expect(answer).toContain(reason);
});

test("a null matches no comparison, only isnull", async () => {
  const { sage, keys } = simulatorWithClient();
  sage.create("VENDOR", { NAME: "" }, { nullStamps: "modified" });
  sage.create("VENDOR", { NAME: "Acme" });
  expect(await keys("VENDOR", where(compare("lessthan", "WHENMODIFIED", "01/01/2030")))).toEqual([2]);
  expect(await keys("VENDOR", where(compare("notequalto", "NAME", "acme")))).toEqual([2]);
  expect(await keys("VENDOR", where(compare("like", "NAME", "A_m%")))).toEqual([2]);
  expect(await keys("VENDOR", where(compare("isnull", "WHENMODIFIED")))).toEqual([1]);
});

test("an XML page carries the counts, and a count is named COUNT.RECORDNO", async () => {
  const { sage, send } = simulatorWithClient();
  sage.generate("ITEM", 7);
  expect(
    await send(query("ITEM", "RECORDNO", `${orderBy("RECORDNO")}<pagesize>2</pagesize><offset>3</offset>`)),
  ).toContain(
    '<data listtype="ITEM" totalcount="7" offset="3" count="2" numremaining="2"><ITEM><RECORDNO>4</RECORDNO>',
  );
  const counting = `<query><object>ITEM</object><select><count>RECORDNO</count><max>RECORDNO</max></select>${where(compare("between", "RECORDNO", 2, 5))}${AS_JSON}</query>`;
  expect(JSON.parse(await send(counting))).toEqual([{ "COUNT.RECORDNO": "4", "MAX.RECORDNO": "5" }]);
});

test("rows private to an entity, and their lines, need showprivate", async () => {
  const { sage, send, keys } = simulatorWithClient();
  sage.create("APBILLITEM", {}, { header: sage.create("APBILL", {}, { entity: "WEST" }) });
  for (const object of ["APBILL", "APBILLITEM"]) {
    expect(await send(query(object, "RECORDNO"))).toContain('totalcount="0"');
    expect(await keys(object)).toEqual([1]);
  }
});

test("a TEXT key sorts as text or as a number", async () => {
  const { sage, keys } = simulatorWithClient();
  sage.generate("SODOCUMENT", 10);
  expect((await keys("SODOCUMENT")).slice(0, 3)).toEqual([1, 10, 2]);
  sage.quirks.textKeys = "compare-as-numbers";
  expect((await keys("SODOCUMENT")).slice(0, 3)).toEqual([1, 2, 3]);
});

test("each stamp, and filters, can have a zone of their own", async () => {
  const { sage, rows, keys } = simulatorWithClient({
    modifiedZone: "America/Los_Angeles",
    filterZone: "user",
    gmtoffset: "+09:30",
  });
  sage.create("APBILL");
  expect(await rows("APBILL", "AUWHENCREATED WHENMODIFIED")).toEqual([
    { AUWHENCREATED: "01/15/2025 12:00:00", WHENMODIFIED: "01/15/2025 04:00:00" },
  ]);
  expect(await keys("APBILL", where(compare("equalto", "WHENMODIFIED", "01/15/2025 04:00:00")))).toEqual([]);
  expect(await keys("APBILL", where(compare("equalto", "WHENMODIFIED", "01/15/2025 21:30:00")))).toEqual([1]);
});

test("indexed paging finds what a plain search of the books finds, while they change", async () => {
  const { sage, clock, keys } = simulatorWithClient();
  const random = new Random(7);
  const stamp = (second: number) => `12:00:${`${second}`.padStart(2, "0")}`;
  for (let round = 0; round < 200; round++) {
    const at = clock.now() + random.int(0, 9) * 1000;
    const victim = random.pick(sage.ids("ITEM"));
    sage.create("ITEM", {}, { at, nullStamps: random.chance(0.2) ? "modified" : undefined });
    if (victim && random.chance(0.3)) sage.delete("ITEM", victim);
    else if (victim) sage.update("ITEM", victim, {}, { at });

    const [time, key, size] = [stamp(random.int(0, 9)), random.int(0, round), random.int(1, 20)];
    const tied =
      compare("equalto", "WHENMODIFIED", `01/15/2025 ${time}`) + compare("greaterthan", "RECORDNO", key);
    const after = `<or>${compare("greaterthan", "WHENMODIFIED", `01/15/2025 ${time}`)}<and>${tied}</and></or>`;
    const expected = sage
      .documents("ITEM")
      .map((row) => ({ id: Number(row.RECORDNO), time: `${row.WHENMODIFIED ?? ""}`.slice(11, 19) }))
      .filter((row) => row.time > time || (row.time === time && row.id > key))
      .sort((a, b) => a.time.localeCompare(b.time) || a.id - b.id);
    expect(
      await keys("ITEM", `${where(after)}${orderBy("WHENMODIFIED", "RECORDNO")}<pagesize>${size}</pagesize>`),
    ).toEqual(expected.slice(0, size).map((row) => row.id));
  }
}, 60_000);
