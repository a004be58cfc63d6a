import { columnOf } from "./api/columns.ts";
import type { Company } from "./company/company.ts";
import type { Row } from "./company/schema.ts";

export type Document = Record<string, string | number | boolean>;

const SENSITIVE = /(^|\.)(SSN|TAXID|ACHACCOUNTNUMBER|BANKACCOUNTNO|CARDNUM|PASSWORD)$/;

function typed(type: string, text: string, gmtoffset: string): Document[string] {
  if (type === "INTEGER") return Number(text);
  if (type === "BOOLEAN") return text === "true" || text === "T";
  if ((type !== "DATE" && type !== "TIMESTAMP") || text.endsWith("Z")) return text;
  const date = `${text.slice(6, 10)}-${text.slice(0, 2)}-${text.slice(3, 5)}`;
  return type === "DATE"
    ? date
    : `${date}T${text.slice(11) || "00:00:00"}${gmtoffset === "+00:00" ? "Z" : gmtoffset}`;
}

/**
 * What a faithful capture with the default config holds, worked out from the books and not from any answer:
 * typed values, stamps in the API user's offset, and no empty, sensitive or unqueryable field.
 */
export function expectedDocuments(company: Company, object: string): Document[] {
  const table = company.table(object).seek(Infinity);
  const readers = table.type.fields
    .filter((field) => !field.unqueryable && !field.docparid && !SENSITIVE.test(field.id))
    .map((field) => ({ ...field, show: columnOf(company, table.type, field).show }));
  const entries = (row: Row) =>
    readers.flatMap(({ id, type, show }) => {
      const text = show(row);
      return text ? [[id, typed(type, text, company.quirks.gmtoffset)]] : [];
    });
  return table.sorted("id").map((row) => Object.fromEntries(entries(row)));
}
