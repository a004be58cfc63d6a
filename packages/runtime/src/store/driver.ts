import type { Cell, Column, Kind } from "./columns.ts";

/** A list is for {@link Dialect.isAnyOf}. */
export type Parameter = string | number | null | readonly (string | number)[];

export interface Layout {
  table: string;
  columns: readonly Column[];
}

/** The little SQL that differs between databases. */
export interface Dialect {
  types: Record<Kind, string>;
  maxColumns: number;
  /** Follows `CREATE TABLE name` for a collection. */
  tableDefinition: string;
  /** Finds a table, view or index by the name `$1`. */
  findRelation: string;
  /** Gives the `name` of each column of the table `$1`. */
  listColumns: string;
  /** Follows a SELECT, to keep other writers from its rows until the transaction ends. */
  forUpdate: string;
  /** Keeps other writers from setting up tables until the transaction ends, if that takes a statement. */
  lockSetup: string[];
  /** Follows a value: it is in the list that is parameter `$n`. */
  isAnyOf(n: number): string;
  /** Changes a column's type. Its values may be lost. Names come quoted. */
  retype(table: string, column: string, type: string): string[];
}

/** Serves one caller at a time. Every failure is a `StoreError`. */
export interface Connection {
  readonly dialect: Dialect;
  /** Parameters are `$1`, `$2` and so on. */
  query<Row = never>(sql: string, parameters?: Parameter[]): Promise<Row[]>;
  /** Each row holds `_key`, `_binding`, `_doc` and then the layout's columns. No two have the same key. */
  upsert(layout: Layout, rows: Cell[][]): Promise<void>;
  /** Each row holds `_key` and then the layout's columns. Gives the keys under which the table has other values. */
  differing(layout: Layout, rows: Cell[][]): Promise<string[]>;
  /** Commits all that `work` writes, or none of it. */
  write<Result>(work: () => Promise<Result>): Promise<Result>;
  /** From now until `close`, queries see one moment of the store. */
  freeze(): Promise<void>;
  /** Takes a lock that lasts until `close`, or the end of the process. False if another has it. */
  tryLock(name: string): Promise<boolean>;
  close(): Promise<void>;
}

/** A database, as the store needs it. */
export interface Driver {
  /** Names the database without giving away a secret. */
  label: string;
  connect(): Promise<Connection>;
  close(): void;
}

export function quote(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** `source` is a VALUES list or a SELECT that gives rows as {@link Connection.upsert} takes them. */
export function upsertStatement({ table, columns }: Layout, source: string): string {
  const names = ["_binding", "_doc", ...columns.map(({ name }) => quote(name))];
  return `INSERT INTO ${quote(table)} (_key, ${names}) ${source}
    ON CONFLICT (_key) DO UPDATE SET ${names.map((name) => `${name} = excluded.${name}`)}`;
}

/** `source` gives rows as {@link Connection.differing} takes them. */
export function differingStatement({ table, columns }: Layout, source: string): string {
  const names = columns.map(({ name }) => quote(name));
  return `WITH _weir_given (_key, ${names}) AS (${source})
    SELECT held._key AS "key" FROM _weir_given given CROSS JOIN ${quote(table)} held WHERE held._key = given._key
    AND (${names.map((name) => `held.${name}`)}) IS DISTINCT FROM (${names.map((name) => `given.${name}`)})`;
}
