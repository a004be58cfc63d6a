import { element, elements, type Xml } from "./xml.ts";

export const MAX_PAGE_SIZE = 2_000;
export const MAX_IN_VALUES = 1_000;

export type Filter = Xml | undefined;
type Value = string | number;

export interface Query {
  object: string;
  select: readonly Xml[];
  filter?: Filter;
  orderBy?: readonly string[];
  pageSize: number;
  offset?: number;
}

const comparison =
  (operator: string) =>
  (field: string, value: Value | undefined): Filter =>
    value === undefined ? undefined : element(operator, ...elements({ field, value }));

/** A comparison with no value is no filter, so an open end of a range needs no special case. */
export const equalTo = comparison("equalto");
export const greaterThan = comparison("greaterthan");
export const atLeast = comparison("greaterthanorequalto");
export const atMost = comparison("lessthanorequalto");

export function isNull(field: string): Filter {
  return element("isnull", element("field", field));
}

export function isNotNull(field: string): Filter {
  return element("isnotnull", element("field", field));
}

export function oneOf(field: string, values: readonly Value[]): Filter {
  return element("in", element("field", field), ...values.map((value) => element("value", value)));
}

/** Sage rejects `and` and `or` with fewer than two children. */
const junction =
  (name: string) =>
  (...filters: Filter[]): Filter => {
    const given = filters.filter((filter) => filter !== undefined);
    return given.length > 1 ? element(name, ...given) : given[0];
  };

export const and = junction("and");
export const or = junction("or");

export function columns(fields: readonly string[]): Xml[] {
  return fields.map((field) => element("field", field));
}

export function queryXml({ object, select, filter, orderBy = [], pageSize, offset }: Query): Xml {
  const order = orderBy.map((field) => element("order", element("field", field), element("ascending")));
  return element(
    "query",
    element("object", object),
    element("select", ...select),
    filter && element("filter", filter),
    order.length > 0 ? element("orderby", ...order) : undefined,
    // Without `showprivate`, rows that belong to an entity are silently left out.
    element("options", ...elements({ showprivate: "true", returnformat: "json" })),
    ...elements({ pagesize: pageSize, offset }),
  );
}
