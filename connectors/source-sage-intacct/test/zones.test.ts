import { describe, expect, test } from "vitest";
import { QUIRKS } from "../simulator/index.ts";
import { setUp } from "./setup.ts";

const ZONES = ["utc", "user", "America/Los_Angeles"] as const;
const combinations = ["-11:00", "+13:00"].flatMap((gmtoffset) =>
  ZONES.flatMap((modifiedZone, row) =>
    (["output", ...ZONES] as const).map((filterZone, filter) => ({
      ...{ gmtoffset, modifiedZone, filterZone },
      createdZone: ZONES[(row + 1) % ZONES.length],
      auditZone: ZONES[(row + filter) % ZONES.length],
    })),
  ),
);

test.each(combinations)(
  "changes arrive at the next poll: user $gmtoffset, rows $modifiedZone, filters $filterZone, audit $auditZone",
  async (quirks) => {
    const { sage, clock, live, expectCopy } = setUp(["VENDOR"], { quirks });
    sage.generate("VENDOR", 4);
    await live();
    for (const id of [1, 2]) {
      sage.update("VENDOR", id, { NAME: "edited" });
      sage.delete("VENDOR", id + 2);
      sage.create("VENDOR", {}, { nullStamps: "modified" });
      await clock.advance("PT30M");
      expectCopy();
    }
  },
);

test("no row is lost when the user's offset changes, and stamps are then given the new one", async () => {
  const { sage, clock, capture, live, expectCopy } = setUp(["VENDOR"], {
    quirks: { modifiedZone: "user", gmtoffset: "+13:00" },
  });
  sage.generate("VENDOR", 2);
  await live();
  sage.quirks.gmtoffset = "-11:00";
  sage.update("VENDOR", 1, { NAME: "edited" });
  await clock.advance("PT30M");
  expect(capture.copy("VENDOR")[0]).toMatchObject({ NAME: "edited" });
  await clock.advance("PT6H");
  expectCopy();
});

test("timestamp_zone gives each stamp the offset of its day and hour", async () => {
  const { sage, poll } = setUp(["VENDOR"], {
    quirks: { modifiedZone: "America/Los_Angeles", gmtoffset: "+01:00" },
    advanced: { timestamp_zone: "America/Los_Angeles" },
  });
  for (const at of [
    "2024-01-01T12:00:00Z",
    "2024-03-10T09:59:59Z",
    "2024-03-10T10:00:00Z",
    "2024-07-01T12:00:00Z",
  ]) {
    sage.create("VENDOR", {}, { at: Date.parse(at) });
  }
  expect((await poll()).documents().map((doc) => doc.WHENMODIFIED)).toEqual([
    "2024-01-01T04:00:00-08:00",
    "2024-03-10T01:59:59-08:00",
    "2024-03-10T03:00:00-07:00",
    "2024-07-01T05:00:00-07:00",
  ]);
});

describe.each([
  { gmtoffset: "-08:00", warning: /in the future.*advanced\.timestamp_zone/ },
  { gmtoffset: "+09:30", warning: /hours before they happened.*advanced\.timestamp_zone/ },
])("stamps in UTC, for a user at $gmtoffset", ({ gmtoffset, warning }) => {
  async function statusAfterAnEdit(advanced: Record<string, unknown>) {
    const { sage, clock, live } = setUp(["VENDOR"], { quirks: { gmtoffset }, advanced });
    const id = sage.create("VENDOR");
    const { run } = await live();
    sage.update("VENDOR", id);
    await clock.advance("PT2H");
    return run.status;
  }

  test("are reported, with the setting to change", async () => {
    expect(await statusAfterAnEdit({})).toMatch(warning);
  });

  test("are reported by a run that polls once", async () => {
    const { sage, poll } = setUp(["VENDOR"], { quirks: { gmtoffset } });
    sage.generate("VENDOR", 1);
    await poll();
    sage.create("VENDOR");
    expect((await poll()).messages("warn")).toEqual([expect.stringMatching(warning)]);
  });

  test("are not reported once it is set", async () => {
    expect(await statusAfterAnEdit({ timestamp_zone: "UTC" })).not.toMatch(/timestamp_zone/);
  });
});

describe.each(QUIRKS.dateformat)(
  "a user whose dates show as %s, in French, on a 12-hour clock",
  (dateformat) => {
    async function afterTwoPolls(appliesUserFormat: boolean) {
      const context = setUp(["CUSTOMER"], {
        quirks: { dateformat, locale: "fr_FR", clock: 12, appliesUserFormat },
      });
      const { sage, poll } = context;
      sage.generate("CUSTOMER", 20);
      await poll();
      sage.update("CUSTOMER", 1, { LAST_INVOICEDATE: "02/03/2024" });
      sage.resetUsage();
      await poll("PT3H");
      return context;
    }

    test("costs nothing extra once Sage is seen to ignore that", async () => {
      const { sage, expectCopy } = await afterTwoPolls(false);
      expectCopy();
      expect(sage.usage.queriesByObject.CUSTOMER).toBe(1);
    });

    test("gets the same documents if Sage applies it to the API", async () => {
      const { sage, poll, expectCopy } = await afterTwoPolls(true);
      sage.delete("CUSTOMER", 2);
      await poll();
      expectCopy();
    });
  },
);
