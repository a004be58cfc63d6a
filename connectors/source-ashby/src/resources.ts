import {
  byParent,
  bySnapshot,
  bySyncToken,
  byWindow,
  childSnapshot,
  confirmEach,
  type FetchContext,
  type JsonObject,
  listInFull,
  type Resource,
  resource,
} from "@weir/sdk";
import * as z from "zod";
import type { Ashby, Row } from "./client.ts";
import { isNotFound } from "./errors.ts";
import type { ChildStream, Endpoint, TokenStream } from "./streams.ts";

/** What every stream is built from. */
export interface Source {
  api: Ashby;
  scanInterval: string;
}

const document = z.looseObject({ id: z.string() });
const withParent = (field: string) =>
  z.looseObject<typeof document.shape>({ ...document.shape, [field]: z.string() });
const eachParent = { parentKey: ["id"], isGone: isNotFound } as const;
const ranges = { timeOf: (row: Row) => Date.parse(String(row.createdAt)), idOf: (row: Row) => row.id };

export function tokenStream(name: string, stream: TokenStream, source: Source): Resource {
  const { params = {}, disabled } = stream;
  // Estuary's connector sends neither, so the streams that have them cannot carry on from its tokens.
  const { expand: _, status: __, ...inherited } = params;
  const builtFrom = { parameters: params, inherited };
  return resource({ name, document, key: ["id"], disabled, builtFrom }, follow(stream, source));
}

export function childStream(name: string, stream: ChildStream, source: Source): Resource {
  const { parentId, sharedIds, disabled } = stream;
  // Only the parents' ids are wanted, and it is their children that take the time.
  const { expand: _, ...parameters } = stream.parent.params ?? {};
  const created = stream.parent.created && "after";
  const parent = follow({ ...stream.parent, params: parameters, created }, source);
  const reads = byParent({ ...eachParent, parent, children: childrenBy(source.api, stream) });
  const key = sharedIds ? ([parentId, "id"] as const) : (["id"] as const);
  return resource({ name, document: withParent(parentId), key, disabled, builtFrom: { parameters } }, reads);
}

/** Schedules embed their events, which spares a request for each. */
export function eventStream(name: string, schedules: TokenStream, source: Source): Resource {
  const children = ({ id, interviewEvents: events }: Row) =>
    Array.isArray(events) ? events.map((event: Row) => ({ interviewScheduleId: id, ...event })) : [];
  const reads = byParent({ ...eachParent, parent: follow(schedules, source), children });
  return resource({ name, document: withParent("interviewScheduleId"), key: ["id"] }, reads);
}

export function snapshotStream(name: string, { path, params }: Endpoint, { api }: Source): Resource {
  return snapshot(name, bySnapshot({ list: (context) => listInFull(api.list(path, params), context) }));
}

export function stageStream(name: string, plans: Endpoint, { api }: Source): Resource {
  const reads = childSnapshot<Row, Row>({
    ...eachParent,
    parents: (context) => listInFull(api.list(plans.path, plans.params), context),
    children: childrenBy(api, { path: "interviewStage.list", parentId: "interviewPlanId" }),
  });
  return snapshot(name, reads);
}

export function postingStream(name: string, boards: Endpoint, { api }: Source): Resource {
  const params = { includeUnpublishedJobPostings: true };
  const reads = childSnapshot<Row, Row>({
    ...eachParent,
    // A posting may be on several boards, and the main one's copy is kept. Naming no board asks for that one.
    concurrency: 1,
    async *parents(context) {
      yield [{ id: "" }];
      yield* listInFull(api.list(boards.path), context);
    },
    children: ({ id }, context) =>
      listInFull(api.list("jobPosting.list", { ...params, jobBoardId: id || undefined }), context),
  });
  return snapshot(name, reads);
}

export function auditStream(name: string, { path, disabled }: Endpoint, { api }: Source): Resource {
  const reads = byWindow({
    start: "2018-01-01",
    step: "P365D",
    list({ start, end }, context) {
      // Whether Ashby includes either bound is unconfirmed.
      const startDate = new Date(Date.parse(start) - 1).toISOString();
      return listInFull(api.list(path, { startDate, endDate: end }), context);
    },
  });
  return resource({ name, document, key: ["id"], disabled }, reads);
}

function follow({ path, params, created, info, surveyTypes }: TokenStream, { api, scanInterval }: Source) {
  const confirm =
    info === undefined
      ? undefined
      : confirmEach(
          ({ id }: { id: string }, { signal }) =>
            api.call(path.replace(".list", ".info"), { [info]: id }, signal),
          { isGone: isNotFound },
        );
  const options = {
    ...api.list(path, params, surveyTypes && "surveyType"),
    probe: created !== undefined,
    keyScan: { interval: scanInterval, confirm },
  };
  if (surveyTypes) return bySyncToken({ ...options, partitions: () => surveyTypes });
  return bySyncToken({ ...options, ranges: created === "between" ? ranges : undefined });
}

function childrenBy(
  api: Ashby,
  { path, params, parentId }: { path: string; params?: JsonObject; parentId: string },
) {
  return async function* ({ id }: Row, context: FetchContext) {
    for await (const rows of listInFull(api.list(path, { ...params, [parentId]: id }), context))
      yield rows.map((row): Row => ({ ...row, [parentId]: id }));
  };
}

/** Lists each row once and in a steady order, since collections that come from Estuary are keyed by position. */
function snapshot(name: string, reads: ReturnType<typeof bySnapshot<Row>>) {
  async function* fetchSnapshot(context: FetchContext) {
    const seen = new Set<string>();
    for await (const { docs } of reads.fetchSnapshot(context)) {
      const unseen = docs.filter(({ id }) => !seen.has(id) && seen.add(id));
      yield { docs: unseen.sort((a, b) => (a.id < b.id ? -1 : 1)) };
    }
  }
  return resource({ name, document, key: ["id"], fetchSnapshot });
}
