import { createRequire } from "node:module";
import type Database from "libsql";
import { messageOf, StoreError } from "../errors.ts";
import type { Cell } from "./columns.ts";

const MAX_PREPARED = 200;
const REMEDIES: [code: RegExp, remedy: string][] = [
  [/^SQLITE_(?:FULL|IOERR)/, "The disk may be full. The last commit stands: free some space and run again."],
  [
    /^SQLITE_(?:BUSY|LOCKED)/,
    "Another program is holding a write transaction on it. End that, and run again.",
  ],
  [/^SQLITE_(?:NOTADB|CORRUPT)/, "Check --store, or restore the file from a backup."],
  [/^SQLITE_(?:READONLY|CANTOPEN|PERM)/, "Check the permissions of the file and of its folder."],
];

/** A libsql connection, with its sharp edges covered. Every failure is a {@link StoreError}. */
export class SqliteFile {
  readonly #db: Database.Database;
  readonly #prepared = new Map<string, Database.Statement>();

  constructor(
    path: string,
    private readonly label: string,
    busyTimeoutMs = 0,
  ) {
    // A bundler would hoist an import of this native module to the start of every command.
    const Libsql: typeof Database = createRequire(import.meta.url)("libsql");
    this.#db = this.#guard(() => new Libsql(path, { timeout: busyTimeoutMs }));
  }

  exec(sql: string): void {
    this.#guard(() => this.#db.exec(sql));
  }

  all<Row>(sql: string, parameters: Cell[] = []): Row[] {
    return this.#guard(() => this.#prepare(sql).all(parameters) as Row[]);
  }

  /** Several times cheaper than {@link all}, but libsql adds a member of its own to the row. */
  first<Row>(sql: string, parameters: Cell[]): Row | undefined {
    return this.#guard(() => this.#prepare(sql).get(parameters) as Row | undefined);
  }

  /** Runs a statement once for each list of parameters. */
  runEach(sql: string, rows: Cell[][]): void {
    this.#guard(() => {
      const statement = this.#prepare(sql);
      for (const parameters of rows) statement.run(parameters);
    });
  }

  /** SQLite ends a transaction by itself on some errors, such as a full disk. */
  rollBack(): void {
    if (this.#db.inTransaction) this.exec("ROLLBACK");
  }

  close(): void {
    this.rollBack();
    this.#prepared.clear();
    this.#db.close();
  }

  #prepare(sql: string): Database.Statement {
    const statement = this.#prepared.get(sql) ?? this.#db.prepare(sql);
    if (this.#prepared.size >= MAX_PREPARED) this.#prepared.clear();
    this.#prepared.set(sql, statement);
    return statement;
  }

  #guard<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      this.#prepared.clear();
      const remedy = REMEDIES.find(([code]) => code.test(codeOf(error)))?.[1] ?? "";
      throw new StoreError(`Cannot use ${this.label}: ${messageOf(error)}. ${remedy}`.trim(), {
        cause: error,
      });
    }
  }
}

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}
