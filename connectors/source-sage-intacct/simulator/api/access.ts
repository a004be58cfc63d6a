import { AUDIT } from "../company/audit.ts";
import type { Company } from "../company/company.ts";
import type { Field, ObjectType, Row } from "../company/schema.ts";
import type { Table } from "../company/table.ts";
import { failure, processingError } from "./errors.ts";
import { comparisons } from "./filter.ts";
import type { Query } from "./parse-query.ts";

export const hasIllegalName = ({ id }: { id: string }) => !/^[A-Za-z_][\w.-]*$/.test(id);

export const fieldsFor = (type: ObjectType, docparid: string | undefined) =>
  type.fields.filter((field) => !field.docparid || field.docparid === docparid);

export function tableNamed(company: Company, object: string): Table {
  if (!company.has(object)) throw failure("Query Failed", `Object definition ${object} not found`);
  return company.table(object);
}

export function checkPermission({ denied, quirks }: Company, object: string): void {
  if (!denied.has(object)) return;
  if (object === AUDIT) throw failure(undefined, "You do not have permission to view audit history");
  const refusal =
    quirks.denialWording === "permission"
      ? "You do not have permission for API operation QUERY"
      : "API operation 'QUERY' cannot be performed";
  throw failure("PL04000005", `${refusal} on objects of type ${object.toLowerCase()}`);
}

/** The fields that a query names anywhere. One bad name fails it all. */
export function checkFields({ quirks }: Company, type: ObjectType, query: Query): Field[] {
  const known = new Map(fieldsFor(type, query.docparid).map((field) => [field.id, field]));
  const others = [...query.aggregates, ...query.orderby, ...comparisons(query.filter)].map(
    ({ field }) => field,
  );
  const object = type.name.toLowerCase();
  const named = [...new Set([...query.fields, ...others])].map((id) => {
    const field = known.get(id);
    if (field && !(quirks.illegalNames === "invalid" && hasIllegalName(field))) return field;
    throw failure("XL03000010", `Field requested is not valid: ${object}.${id}`);
  });
  const refused = named.filter(
    (field) => field.unqueryable || (quirks.illegalNames === "unqueryable" && hasIllegalName(field)),
  );
  if (refused.length > 0) {
    const list = refused.map(({ id }) => id).join(", ");
    throw failure(quirks.unqueryableCode, `The following fields cannot be queried:\n\t${object}: [${list}]`);
  }
  if (quirks.illegalNames === "processing-error" && named.some(hasIllegalName)) throw processingError();
  return named;
}

function auditVisibility(company: Company, query: Query): (row: Row) => boolean {
  const { auditUnfiltered, auditSeveralTypes, auditRetentionMs } = company.quirks;
  const tests = comparisons(query.filter);
  const types = [...new Set(tests.flatMap(({ field, values }) => (field === "OBJECTTYPE" ? values : [])))];
  const filtered = types.length > 0 && tests.some(({ field }) => field === "ACCESSTIME");
  const outcome = !filtered ? auditUnfiltered : types.length > 1 ? auditSeveralTypes : "supported";
  if (outcome === "refused") throw processingError();
  const oldest = (company.now() - auditRetentionMs) / 1000;
  return ({ created = 0, values }) =>
    created >= oldest &&
    (outcome === "supported" || (outcome === "first-only" && values.OBJECTTYPE === types[0]));
}

/** Which rows a query can see at all. The rest are left out without a word. */
export function visibility(company: Company, query: Query, entity: string): (row: Row) => boolean {
  if (query.object === AUDIT) return auditVisibility(company, query);
  return (row) =>
    (row.entity === undefined || (entity ? row.entity === entity : query.showprivate)) &&
    (!query.docparid || row.values.DOCPARID === query.docparid);
}
