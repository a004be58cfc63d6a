import type { Row } from "../company/schema.ts";
import { type Indexed, NULL } from "../company/table.ts";
import type { Column, Comparable } from "./columns.ts";
import { processingError, schemaError } from "./errors.ts";
import { type Element, unexpected } from "./xml.ts";

export type Comparison = { operator: Operator; field: string; values: string[] };
export type Condition = Comparison | { operator: "and" | "or"; parts: Condition[] };

/** Both ends are included. */
export type Interval = readonly [low: number, high: number];
const EVERYTHING: Interval[] = [[NULL, Infinity]];
const LOWEST = -Number.MAX_VALUE;

export interface Filter {
  matches(row: Row): boolean;
  /** Intervals of an index outside which nothing matches. They may overlap. */
  within(index: Indexed): Interval[];
}

const VALUE_COUNTS = {
  equalto: [1, 1],
  notequalto: [1, 1],
  lessthan: [1, 1],
  lessthanorequalto: [1, 1],
  greaterthan: [1, 1],
  greaterthanorequalto: [1, 1],
  like: [1, 1],
  notlike: [1, 1],
  between: [2, 2],
  in: [1, 1000],
  notin: [1, 1000],
  isnull: [0, 0],
  isnotnull: [0, 0],
} as const;
type Operator = keyof typeof VALUE_COUNTS;
const isOperator = (name: string): name is Operator => Object.hasOwn(VALUE_COUNTS, name);

export function parseFilter(filter: Element): Condition {
  const [only, extra] = filter.children;
  if (extra) throw unexpected(extra);
  if (!only) throw schemaError("Element 'filter': Missing child element(s).");
  return parseCondition(only);
}

function parseCondition(element: Element): Condition {
  const { name: operator, children } = element;
  if (operator === "and" || operator === "or") {
    if (children.length < 2) throw schemaError(`Element '${operator}': Missing child element(s).`);
    return { operator, parts: children.map(parseCondition) };
  }
  if (!isOperator(operator)) throw unexpected(element);
  const values = element.sequence("field", "value").all("value");
  const [least, most] = VALUE_COUNTS[operator];
  if (values[most]) throw unexpected(values[most]);
  if (values.length < least) throw schemaError(`Element '${operator}': Missing child element(s).`);
  return { operator, field: element.required("field").text, values: values.map(({ text }) => text) };
}

export const comparisons = (condition: Condition | undefined): Comparison[] =>
  !condition ? [] : "parts" in condition ? condition.parts.flatMap(comparisons) : [condition];

function likePattern(pattern: string): RegExp {
  const literal = pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`^${literal.replaceAll("%", ".*").replaceAll("_", ".")}$`, "s");
}

function testOf(operator: Operator, literals: Comparable[]): (value: Comparable) => boolean {
  const [first = "", second = ""] = literals;
  switch (operator) {
    case "lessthan":
      return (value) => value < first;
    case "lessthanorequalto":
      return (value) => value <= first;
    case "greaterthan":
      return (value) => value > first;
    case "greaterthanorequalto":
      return (value) => value >= first;
    case "between":
      return (value) => value >= first && value <= second;
    case "like":
    case "notlike": {
      const pattern = likePattern(`${first}`);
      return (value) => pattern.test(`${value}`) === (operator === "like");
    }
    case "isnull":
    case "isnotnull":
      return () => operator === "isnotnull";
    default: {
      const wanted = operator === "equalto" || operator === "in";
      const set = new Set(literals);
      return (value) => set.has(value) === wanted;
    }
  }
}

function intervalsOf(operator: Operator, literals: number[]): Interval[] {
  const [first = 0, second = 0] = literals;
  if (operator === "equalto" || operator === "in") return literals.map((value) => [value, value]);
  if (operator === "between") return [[first, second]];
  if (operator === "isnull") return [[NULL, NULL]];
  if (operator.startsWith("greaterthan")) return [[first, Infinity]];
  return [[LOWEST, operator.startsWith("lessthan") ? first : Infinity]];
}

function compileComparison(
  { operator, values }: Comparison,
  column: Column,
  caseInsensitive: boolean,
): Filter {
  const fold = (value: Comparable) =>
    caseInsensitive && typeof value === "string" ? value.toLowerCase() : value;
  const textual = operator === "like" || operator === "notlike";
  const literals = values.map((text) => fold(textual ? text : column.literal(text)));
  if (literals.some(Number.isNaN)) throw processingError();
  const test = testOf(operator, literals);
  const read = textual ? (row: Row) => column.show(row) || undefined : column.value;
  return {
    matches(row) {
      const value = read(row);
      return value === undefined ? operator === "isnull" : test(fold(value));
    },
    within: (index) => (index === column.index ? intervalsOf(operator, literals.map(Number)) : EVERYTHING),
  };
}

const intersect = (left: Interval[], right: Interval[]) =>
  left
    .flatMap((a) => right.map((b): Interval => [Math.max(a[0], b[0]), Math.min(a[1], b[1])]))
    .filter(([low, high]) => low <= high);

export function compileFilter(
  condition: Condition | undefined,
  column: (field: string) => Column,
  caseInsensitive: boolean,
): Filter {
  if (!condition) return { matches: () => true, within: () => EVERYTHING };
  if (!("parts" in condition)) return compileComparison(condition, column(condition.field), caseInsensitive);
  const parts = condition.parts.map((part) => compileFilter(part, column, caseInsensitive));
  if (condition.operator === "or") {
    return {
      matches: (row) => parts.some((part) => part.matches(row)),
      within: (index) => parts.flatMap((part) => part.within(index)),
    };
  }
  return {
    matches: (row) => parts.every((part) => part.matches(row)),
    within: (index) => parts.map((part) => part.within(index)).reduce(intersect),
  };
}
