import type { JsonObject } from "@weir/sdk";
import { expect, test } from "vitest";
import { ENDPOINTS, type TableName } from "../simulator/endpoints.ts";
import { bodiesTo, setUp } from "./fixture.ts";

const ARCHIVED = { includeArchived: true };
/** The token streams of Estuary's connector, with the parameters that it sends. */
const ESTUARY = {
  applications: {},
  candidates: {},
  projects: {},
  jobs: { includeUnpublishedJobPostingsIds: true },
  job_templates: {},
  openings: {},
  offers: {},
  approvals: {},
  interviews: { ...ARCHIVED, includeNonSharedInterviews: true },
  interview_plans: ARCHIVED,
  interview_schedules: {},
  interview_events: {},
  interviewer_pools: { includeArchivedPools: true, includeArchivedTrainingStages: true },
  candidate_tags: ARCHIVED,
  custom_fields: ARCHIVED,
  feedback_form_definitions: ARCHIVED,
  survey_form_definitions: {},
  departments: ARCHIVED,
  locations: { ...ARCHIVED, includeLocationHierarchy: true },
  users: { includeDeactivated: true },
};
const streams = Object.keys(ESTUARY) as (keyof typeof ESTUARY)[];
const tableOf = (stream: keyof typeof ESTUARY): TableName =>
  stream === "interview_events" ? "interview_schedules" : stream;

function moved() {
  const world = setUp(streams, { switches: { tokenTie: "refused" } });
  const entries = streams.map((stream): [string, JsonObject] => {
    const token = world.ashby.lists.issueToken(tableOf(stream), ESTUARY[stream]);
    return [stream, { inc: { cursor: [token] } }];
  });
  world.capture.state = { bindingStateV1: Object.fromEntries(entries) };
  return world;
}

test("its tokens carry on at once, and only the widened streams are read again", async () => {
  const { capture, changes, random } = moved();
  changes.reschedule(random);
  changes.edit("users", random);
  const run = await capture.runOnce();
  const inFull = streams.filter((stream) =>
    bodiesTo(run, ENDPOINTS[tableOf(stream)].path).some((body) => !body.syncToken),
  );
  expect(inFull).toEqual(["applications", "jobs", "job_templates"]);
  expect([run.requests.length, run.messages("warn")]).toEqual([20, []]);
  expect([run.documents("users").length, run.documents("candidates").length]).toEqual([1, 0]);
});

test("a day later, the first scan sends every row once", async () => {
  const { capture, clock, sync } = moved();
  await capture.runOnce();
  await clock.advance("P1D");
  expect((await sync()).documents("candidates")).toHaveLength(3);
});

test.each(["archive_reasons", "interview_stages", "job_postings", "sources"] as const)(
  "its %s collection stays keyed by position, and loses the rows beyond the end",
  async (name) => {
    const snapshot = { updated_at: "2027-01-04T11:00:00Z", last_count: 4, last_digest: "abc" };
    const { capture } = setUp(
      [],
      {},
      { bindings: [{ name, key: ["/_meta/row_id"] }], state: { bindingStateV1: { [name]: { snapshot } } } },
    );
    const metas = (await capture.runOnce()).documents().map(({ _meta }) => _meta);
    expect(metas).toEqual([0, 1, 2, 3].map((row_id) => ({ row_id, op: row_id < 3 ? "u" : "d" })));
  },
);

test("its config, which has no advanced section, is accepted", async () => {
  const { ashby, capture } = setUp([]);
  capture.config = { credentials: ashby.config().credentials };
  await capture.discover();
  expect(capture.last.requests[0]?.url.href).toBe("https://api.ashbyhq.com/apiKey.info");
});
