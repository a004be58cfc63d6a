import { existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { messageOf, StoreError } from "../errors.ts";
import type { Cell } from "./columns.ts";
import {
  type Connection,
  type Dialect,
  type Driver,
  differingStatement,
  type Layout,
  type Parameter,
  upsertStatement,
} from "./driver.ts";
import { noStore } from "./format.ts";
import { Mutex } from "./mutex.ts";
import { shortDigest } from "./names.ts";
import { codeOf, SqliteFile } from "./sqlite-file.ts";

const BUSY_TIMEOUT_MS = 30_000;
/** About a millisecond of work. In between, the connector's pipe is read, so that it need not wait for us. */
const ROWS_PER_TURN = 50;

const dialect: Dialect = {
  types: {
    ...{ boolean: "BOOLEAN", integer: "INTEGER", number: "NUMERIC" },
    // Any other type would let SQLite turn a long decimal into a double.
    ...{ decimal: "TEXT", timestamp: "TEXT", date: "TEXT", json: "TEXT", text: "TEXT" },
  },
  maxColumns: 1_000,
  tableDefinition: "(_key TEXT NOT NULL PRIMARY KEY, _binding INTEGER NOT NULL, _doc TEXT NOT NULL)",
  findRelation: "SELECT 1 FROM sqlite_master WHERE name = $1 COLLATE NOCASE",
  listColumns: "SELECT name FROM pragma_table_info($1)",
  forUpdate: "",
  lockSetup: [],
  isAnyOf: (n) => `IN (SELECT value FROM json_each($${n}))`,
  retype: (table, column, type) => [
    `ALTER TABLE ${table} DROP COLUMN ${column}`,
    `ALTER TABLE ${table} ADD COLUMN ${column} ${type}`,
  ],
};

/** SQLite waits for a writer by blocking, which would never end if that writer were in this process. */
const writing = new Mutex();

export function sqliteDriver(location: string, create: boolean): Driver {
  if (!create && !existsSync(location)) throw noStore(location);
  const path = createPrivately(location);
  // libsql closes a connection only once its statements have been collected, so they are reused.
  const idle: SqliteFile[] = [];
  const open = () => {
    const file = new SqliteFile(path, location, BUSY_TIMEOUT_MS);
    if (create) file.exec("PRAGMA page_size = 16384; PRAGMA journal_mode = WAL");
    file.exec("PRAGMA synchronous = FULL; PRAGMA cache_size = -16000; PRAGMA temp_store = FILE");
    file.exec("PRAGMA journal_size_limit = 67108864");
    return file;
  };
  return {
    label: location,
    connect: async () => new SqliteConnection(idle.pop() ?? open(), path, (file) => idle.push(file)),
    close() {
      for (const file of idle.splice(0)) file.close();
    },
  };
}

/** Returns the real path. A file that exists is not opened, since closing it would drop this process's locks. */
function createPrivately(path: string): string {
  try {
    if (!existsSync(path)) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, "", { flag: "a", mode: 0o600 });
    }
    if (!statSync(path).isFile()) throw new Error("it is not a file");
    return realpathSync(path);
  } catch (error) {
    throw new StoreError(`Cannot open ${path}: ${messageOf(error)}. Check --store.`);
  }
}

class SqliteConnection implements Connection {
  readonly dialect = dialect;
  #lock: SqliteFile | undefined;
  #closed = false;

  constructor(
    private readonly file: SqliteFile,
    private readonly path: string,
    private readonly release: (file: SqliteFile) => void,
  ) {}

  async query<Row>(sql: string, parameters: Parameter[] = []): Promise<Row[]> {
    // libsql frees its results only when the event loop turns.
    await yieldToEvents();
    if (parameters.length === 0) return this.file.all(sql);
    const cells = parameters.map((each) => (typeof each === "object" && each ? JSON.stringify(each) : each));
    return this.file.all(sql.replace(/\$(?=\d)/g, "?"), cells);
  }

  async upsert(layout: Layout, rows: Cell[][]): Promise<void> {
    const sql = upsertStatement(layout, `VALUES (?, ?, ?${", ?".repeat(layout.columns.length)})`);
    for (let start = 0; start < rows.length; start += ROWS_PER_TURN) {
      this.file.runEach(sql, rows.slice(start, start + ROWS_PER_TURN));
      await yieldToEvents();
    }
  }

  async differing(layout: Layout, rows: Cell[][]): Promise<string[]> {
    const sql = differingStatement(layout, `VALUES (?${", ?".repeat(layout.columns.length)})`);
    return rows.flatMap((row) => this.file.first<{ key: string }>(sql, row)?.key ?? []);
  }

  write<Result>(work: () => Promise<Result>): Promise<Result> {
    return writing.run(async () => {
      this.file.exec("BEGIN IMMEDIATE");
      try {
        const result = await work();
        this.file.exec("COMMIT");
        return result;
      } finally {
        this.file.rollBack();
      }
    });
  }

  async freeze(): Promise<void> {
    this.file.exec("BEGIN");
  }

  /** Node has no file locks, so this borrows SQLite's, on an empty database beside the store. */
  async tryLock(name: string): Promise<boolean> {
    const path = createPrivately(`${this.path}-lock-${shortDigest(name)}`);
    const lock = new SqliteFile(path, path);
    try {
      lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    } catch (error) {
      lock.close();
      if (error instanceof StoreError && codeOf(error.cause) === "SQLITE_BUSY") return false;
      throw error;
    }
    this.#lock = lock;
    return true;
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    this.#lock?.close();
    this.file.rollBack();
    this.release(this.file);
  }
}
