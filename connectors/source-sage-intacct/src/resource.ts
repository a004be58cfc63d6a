import { type FetchContext, type PageContext, type Resource, resource } from "@weir/sdk";
import * as z from "zod";
import { isSageError } from "./api/errors.ts";
import type { Field } from "./api/replies.ts";
import type { Table } from "./api/table.ts";
import type { Company } from "./company.ts";
import type { ObjectSpec } from "./objects.ts";
import { changePasses } from "./read/changes.ts";
import { deletionPasses } from "./read/deletions.ts";
import { keyScan } from "./read/key-scan.ts";
import { Records } from "./read/records.ts";
import { rowConverter, sourcedSchema } from "./rows/convert.ts";
import { isStamp, shapeOf } from "./rows/shape.ts";

const COMPANY_ID: Field = { id: "COMPANY_ID", type: "TEXT" };
/** Sage's order is undefined without `orderby`. Rows with no key are sorted on this many of their fields. */
const SORT_FIELDS = 8;

/** Asks Sage what an object looks like in this company, and says how to capture it. */
export async function loadResource(company: Company, spec: ObjectSpec): Promise<Resource> {
  const { config, purpose } = company.context;
  const { include_company_id_in_documents, include_sensitive_fields } = config.advanced;
  const table = company.table(spec.name);
  const { fields, key, modified, created } = shapeOf(
    spec,
    await company.lookup(spec.name),
    include_sensitive_fields,
  );
  const ids = fields.map(({ id }) => id);
  for (const id of table.refused) if (!ids.includes(id)) table.refused.delete(id);
  // A run's first query is its probe, so that none is paid for twice.
  if (purpose !== "open") await probe(company, table, key, ids);

  const dates = await company.preferences.dates(table, modified ?? fields.find(isStamp));
  const extra = include_company_id_in_documents ? { [COMPANY_ID.id]: config.company_id } : undefined;
  const convert = rowConverter(fields, dates.calendar, extra);
  const common = {
    name: spec.name,
    interval: "PT30M",
    disabled: !spec.enabled,
    sourcedSchema: sourcedSchema(extra ? [...fields, COMPANY_ID] : fields, key),
    nextPoll: company.budget.nextPoll,
    builtFrom: {
      account: config.company_id,
      parameters: {
        // One item, since a list that only shrinks starts no backfill, and old rows would keep a removed field.
        fields: [
          fields
            .map(({ id, type }) => `${id}:${type}`)
            .sort()
            .join(),
        ],
        zone: dates.calendar.zone.name,
        include_company_id_in_documents,
        include_sensitive_fields,
      },
    },
  };

  if (!key) {
    return resource({
      ...common,
      document: z.looseObject({}),
      async *fetchSnapshot({ signal }: FetchContext) {
        const orderBy = ids.filter((id) => /^\w+$/.test(id)).slice(0, SORT_FIELDS);
        for await (const rows of table.pagesByOffset({ fields: [], optional: ids, orderBy, signal })) {
          yield { docs: convert(rows) };
        }
      },
    });
  }

  const records = new Records({ table, key, ids, modified, convert, extra });
  const keyType: z.ZodType<unknown, unknown> = records.hasIntegerKey ? z.int() : z.string();
  const keyed = { ...common, document: z.looseObject({ [key.id]: keyType }), key: [key.id] as const };
  if (!modified) {
    return resource({
      ...keyed,
      stablePaging: true,
      async *fetchSnapshot({ signal }: FetchContext) {
        for await (const { docs } of records.read({ signal })) yield { docs };
      },
    });
  }

  const source = { company, spec, records, dates, modified, created };
  return resource({
    ...keyed,
    page: records.keySchema,
    async *fetchPage(after: string | number | undefined, { signal }: PageContext) {
      const activity = company.activity(spec.name);
      activity.backfilling = true;
      for await (const { docs, last } of records.read({ after, signal, backfill: true }))
        yield { docs, cursor: last };
      activity.backfilling = false;
    },
    fetchChanges: { ...changePasses(source), ...deletionPasses(source) },
    keyScan: keyScan(source),
  });
}

/** Throws `UnavailableError` if the user may not query the object. */
async function probe({ context }: Company, table: Table, key: Field | undefined, ids: string[]) {
  try {
    await table.page({ fields: key ? [key.id] : [], optional: key ? [] : ids, limit: 1 });
  } catch (error) {
    // One object that Sage cannot query just now must not keep the rest from being discovered or captured.
    if (!isSageError(error, "processing", "bad-fields", "other")) throw error;
    context.log.warn(`A trial query of ${table.object} failed. ${error.message}`);
  }
}
