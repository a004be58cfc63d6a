import type { JsonObject } from "@weir/protocol";
import { parseStored } from "../commit/transaction.ts";
import { messageOf, StoreError } from "../errors.ts";
import { type Cell, type Column, declaredKinds, type Kind, kindOf, toCell, widen } from "./columns.ts";
import { type Connection, quote } from "./driver.ts";
import { relationExists } from "./format.ts";
import { sqlNames } from "./names.ts";
import { inPages } from "./paging.ts";

/** Ours, then PostgreSQL's own. */
const RESERVED = ["_key", "_binding", "_doc", "tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];
const FIXED_CELLS = 3;

export interface StoredRow {
  key: string;
  /** The id of the binding that wrote it last. */
  owner: number;
  json: string;
}

export interface TableRecord {
  name: string;
  table_name: string;
  version: number;
  columns: string;
}

/** A collection's table of current rows. Its columns follow the documents. Discard it if a transaction fails. */
export class Table {
  readonly collection: string;
  readonly name: string;
  /** Raised with every change of columns, so that another capture's writer can tell. */
  version: number;
  readonly #columns: Column[];
  readonly #positions: Map<string, number>;
  /** The kinds of the columns as the database has them. */
  #saved: Kind[];

  constructor(
    private readonly db: Connection,
    record: TableRecord,
  ) {
    this.collection = record.name;
    this.name = record.table_name;
    this.version = record.version;
    this.#columns = JSON.parse(record.columns);
    this.#positions = new Map(this.#columns.map(({ field }, position) => [field, position]));
    this.#saved = this.#columns.map(({ kind }) => kind);
  }

  static async find(db: Connection, collection: string): Promise<Table | undefined> {
    const [record] = await db.query<TableRecord>("SELECT * FROM _weir_collections WHERE name = $1", [
      collection,
    ]);
    return record && new Table(db, record);
  }

  /** As {@link find}, but nothing is found if the table has been dropped. */
  static async findExisting(db: Connection, collection: string): Promise<Table | undefined> {
    const table = await Table.find(db, collection);
    return table && (await relationExists(db, table.name)) ? table : undefined;
  }

  /** Further fields get no column. */
  get isFull(): boolean {
    return this.#columns.length >= this.db.dialect.maxColumns;
  }

  /** Brings back, from `_doc`, any column that was dropped or renamed by hand. No row could be written without it. */
  async restoreColumns(): Promise<void> {
    const found = await this.db.query<{ name: string }>(this.db.dialect.listColumns, [this.name]);
    const present = new Set(found.map(({ name }) => name.toLowerCase()));
    const missing = this.#columns.filter(({ name }) => !present.has(name));
    for (const column of missing) await this.#create(column);
    if (missing.length > 0) await this.#rewrite();
  }

  /** Adds columns for the fields that a schema declares. */
  async declare(schema: JsonObject): Promise<void> {
    const isEmpty = (await this.db.query(`SELECT 1 FROM ${quote(this.name)} LIMIT 1`)).length === 0;
    for (const [field, kind] of declaredKinds(schema)) {
      const column = this.#columns[this.#positions.get(field) ?? -1];
      if (!column) this.#add(field, kind);
      // A write schema may say only "string" of what a sourced schema then knows to be a decimal.
      else if (isEmpty && column.kind === "text") column.kind = kind;
    }
    await this.#saveColumns();
  }

  async put(rows: (StoredRow & { doc: JsonObject })[]): Promise<void> {
    if (rows.length === 0) return;
    let cells = rows.map((row) => this.#cellsOf(row, row.doc));
    if (await this.#saveColumns()) cells = rows.map((row) => this.#cellsOf(row, row.doc));
    await this.db.upsert({ table: this.name, columns: this.#columns }, cells);
  }

  async remove(keys: string[]): Promise<void> {
    if (keys.length === 0) return;
    await this.db.query(`DELETE FROM ${quote(this.name)} WHERE _key ${this.db.dialect.isAnyOf(1)}`, [keys]);
  }

  /** The documents of those keys that have a row. */
  async get(keys: string[]): Promise<Map<string, string>> {
    const rows = keys.length === 0 ? [] : await this.#select(`_key ${this.db.dialect.isAnyOf(1)}`, keys);
    return new Map(rows.map(({ key, json }) => [key, json]));
  }

  /** Every row, in order of key. */
  pages(): AsyncGenerator<StoredRow[]> {
    return inPages((after, limit) => this.#select(`_key > $1 ORDER BY _key LIMIT ${limit}`, after));
  }

  /** The keys of those rows whose columns no longer show their document, as after an UPDATE by hand. */
  async edited(rows: { key: string; doc: JsonObject }[]): Promise<string[]> {
    const columns = this.#columns;
    if (rows.length === 0 || columns.length === 0) return [];
    const cells = rows.map(({ key, doc }) => [
      key,
      ...columns.map(({ field, kind }) => {
        const value = Object.hasOwn(doc, field) ? doc[field] : null;
        return value === null || value === undefined ? null : (toCell(kind, value) ?? null);
      }),
    ]);
    return this.db.differing({ table: this.name, columns }, cells);
  }

  /** How many rows there are, or how many of them these bindings wrote last, which takes a scan. */
  async count(owners?: number[]): Promise<number> {
    const where = owners ? `WHERE _binding ${this.db.dialect.isAnyOf(1)}` : "";
    const sql = `SELECT count(*) AS n FROM ${quote(this.name)} ${where}`;
    const [row] = await this.db.query<{ n: number | string }>(sql, owners && [owners]);
    return Number(row?.n);
  }

  async removeOwnedBy(owners: number[]): Promise<void> {
    const sql = `DELETE FROM ${quote(this.name)} WHERE _binding ${this.db.dialect.isAnyOf(1)}`;
    await this.db.query(sql, [owners]);
  }

  #select(condition: string, parameter: string | string[]): Promise<StoredRow[]> {
    const columns = `_key AS "key", _binding AS "owner", CAST(_doc AS text) AS "json"`;
    return this.db.query(`SELECT ${columns} FROM ${quote(this.name)} WHERE ${condition}`, [parameter]);
  }

  /** Adds and widens columns, in memory, where the document needs it. Its cells must then be made again. */
  #cellsOf({ key, owner, json }: StoredRow, doc: JsonObject): Cell[] {
    const cells = new Array<Cell>(FIXED_CELLS + this.#columns.length).fill(null);
    cells[0] = key;
    cells[1] = owner;
    cells[2] = json;
    for (const field in doc) {
      const value = doc[field];
      if (value === null || value === undefined) continue;
      const position = this.#positions.get(field);
      const column = position === undefined ? undefined : this.#columns[position];
      if (position === undefined || !column) {
        if (this.#hasRoomFor(field)) this.#add(field, kindOf(value));
        continue;
      }
      const cell = toCell(column.kind, value);
      if (cell === undefined) column.kind = widen(column.kind, kindOf(value));
      else cells[FIXED_CELLS + position] = cell;
    }
    return cells;
  }

  #hasRoomFor(field: string): boolean {
    return field !== "_meta" && !this.isFull;
  }

  #add(field: string, kind: Kind): void {
    if (!this.#hasRoomFor(field)) return;
    for (const name of sqlNames(field)) {
      if (RESERVED.includes(name) || this.#columns.some((column) => column.name === name)) continue;
      this.#positions.set(field, this.#columns.push({ field, name, kind }) - 1);
      return;
    }
  }

  /** Brings the database's columns into line with ours. Says whether any differed. */
  async #saveColumns(): Promise<boolean> {
    const { db } = this;
    const saved = this.#saved;
    if (this.#columns.every(({ kind }, position) => kind === saved[position])) return false;
    let retyped = false;
    for (const [position, column] of this.#columns.entries()) {
      const [before, type] = [saved[position], db.dialect.types[column.kind]];
      if (!before) await this.#create(column);
      else if (db.dialect.types[before] !== type) {
        await this.#retype(column.name, type);
        retyped = true;
      }
    }
    this.#saved = this.#columns.map(({ kind }) => kind);
    this.version += 1;
    await db.query("UPDATE _weir_collections SET version = $1, columns = $2 WHERE name = $3", [
      this.version,
      JSON.stringify(this.#columns),
      this.collection,
    ]);
    if (retyped) await this.#rewrite();
    return true;
  }

  async #create({ name, kind }: Column): Promise<void> {
    await this.db.query(
      `ALTER TABLE ${quote(this.name)} ADD COLUMN ${quote(name)} ${this.db.dialect.types[kind]}`,
    );
  }

  async #rewrite(): Promise<void> {
    for await (const rows of this.pages()) {
      await this.put(rows.map((row) => ({ ...row, doc: parseStored(row.json) })));
    }
  }

  async #retype(column: string, type: string): Promise<void> {
    try {
      for (const sql of this.db.dialect.retype(quote(this.name), quote(column), type))
        await this.db.query(sql);
    } catch (error) {
      throw new StoreError(
        `Column ${column} of ${this.name} must become ${type} to hold a new value. ${messageOf(error)} ` +
          "If a view or an index of yours uses the column, drop it, and create it again after the next run.",
      );
    }
  }
}
