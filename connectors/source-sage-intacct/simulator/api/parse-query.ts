import { schemaError } from "./errors.ts";
import { type Condition, parseFilter } from "./filter.ts";
import type { Element } from "./xml.ts";

export interface Query {
  object: string;
  fields: string[];
  aggregates: { name: string; field: string }[];
  filter: Condition | undefined;
  orderby: { field: string; descending: boolean }[];
  caseinsensitive: boolean;
  showprivate: boolean;
  returnformat: string;
  pagesize: number;
  offset: number;
  docparid: string | undefined;
}

const AGGREGATES = ["count", "sum", "avg", "min", "max"];

const invalid = ({ name, text }: Element) =>
  schemaError(`Element '${name}': '${text}' is not a valid value.`);

function integer(element: Element | undefined, fallback: number, least: number, most: number): number {
  if (!element) return fallback;
  const value = Number(element.text);
  if (!/^\d+$/.test(element.text) || value < least || value > most) throw invalid(element);
  return value;
}

function choice(element: Element | undefined, fallback: string, ...others: string[]): string {
  if (element && element.text !== fallback && !others.includes(element.text)) throw invalid(element);
  return element?.text ?? fallback;
}

function parseOrder(order: Element): Query["orderby"][number] {
  order.sequence("field", order.optional("ascending") ? "ascending" : "descending");
  return { field: order.required("field").text, descending: order.optional("descending") !== undefined };
}

/** Checks a `query` element as Sage's XSD does. */
export function parseQuery(query: Element): Query {
  query.allow("object", "select", "filter", "orderby", "options", "pagesize", "offset", "docparid");
  const select = query.required("select").allow("field", ...AGGREGATES);
  const orderby = query.optional("orderby")?.allow("order");
  const options = query.optional("options")?.sequence("caseinsensitive", "showprivate", "returnformat");
  const filter = query.optional("filter");
  for (const list of [select, orderby]) {
    if (list?.children.length === 0) throw schemaError(`Element '${list.name}': Missing child element(s).`);
  }
  return {
    object: query.required("object").text,
    fields: select.all("field").map(({ text }) => text),
    aggregates: select.children
      .filter(({ name }) => name !== "field")
      .map(({ name, text }) => ({ name, field: text })),
    filter: filter && parseFilter(filter),
    orderby: orderby?.children.map(parseOrder) ?? [],
    caseinsensitive: choice(options?.optional("caseinsensitive"), "false", "true") === "true",
    showprivate: choice(options?.optional("showprivate"), "false", "true") === "true",
    returnformat: choice(options?.optional("returnformat"), "xml", "json"),
    pagesize: integer(query.optional("pagesize"), 100, 1, 2000),
    offset: integer(query.optional("offset"), 0, 0, Infinity),
    docparid: query.optional("docparid")?.text,
  };
}
