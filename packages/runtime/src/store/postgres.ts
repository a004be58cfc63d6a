import pg from "pg";
import { messageOf, SetupError, StoreError } from "../errors.ts";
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
import { textArrays } from "./postgres-values.ts";

const CONNECT_TIMEOUT_MS = 15_000;
const KEEP_ALIVE_MS = 30_000;
const LABEL = "the PostgreSQL database";
const DISK_FULL = "53100";
/** Stores in different schemas of one database do not share locks. */
const lockId = (name: string) => `hashtextextended(concat('weir/', current_schema(), '/', ${name}), 0)`;

const dialect: Dialect = {
  types: {
    ...{ boolean: "boolean", integer: "bigint", number: "numeric", decimal: "numeric" },
    ...{ timestamp: "timestamptz", date: "date", json: "jsonb", text: "text" },
  },
  // A row must fit a page of 8 KB, in which any value can take 24 bytes.
  maxColumns: 320,
  // Unlike jsonb, json keeps any document as it came. Compressing rows that fit a page would double their cost.
  tableDefinition: `(_key text COLLATE "C" PRIMARY KEY, _binding integer NOT NULL, _doc json NOT NULL)
    WITH (toast_tuple_target = 8160)`,
  findRelation: `SELECT 1 FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relname = $1 AND nspname = current_schema()`,
  listColumns: `SELECT attname AS name FROM pg_attribute
    WHERE attrelid = to_regclass(quote_ident($1)) AND NOT attisdropped`,
  forUpdate: "FOR UPDATE",
  lockSetup: [`SELECT pg_advisory_xact_lock(${lockId("''")})`],
  isAnyOf: (n) => `= ANY($${n})`,
  retype: (table, column, type) => [`ALTER TABLE ${table} ALTER COLUMN ${column} TYPE ${type} USING NULL`],
};

export function postgresDriver(url: string): Driver {
  return { label: LABEL, connect: () => PostgresConnection.open(url), close() {} };
}

class PostgresConnection implements Connection {
  readonly dialect = dialect;
  /** Why the connection ended, which says more than the error of a query that comes later. */
  #lost: unknown;

  private constructor(private readonly client: pg.Client) {
    client.on("error", (error) => {
      this.#lost ??= error;
    });
  }

  static async open(url: string): Promise<Connection> {
    const connection = new PostgresConnection(clientFor(url));
    try {
      await connection.client.connect();
    } catch (error) {
      await connection.close();
      throw new StoreError(
        `Cannot connect to ${LABEL}: ${messageOf(error)}. Check that it is running, and the store's URL.`,
      );
    }
    return connection;
  }

  async query<Row>(sql: string, parameters: (Parameter | Buffer)[] = []): Promise<Row[]> {
    try {
      return (await this.client.query(sql, parameters)).rows;
    } catch (error) {
      throw explain(this.#lost ?? error);
    }
  }

  async upsert(layout: Layout, rows: Cell[][]): Promise<void> {
    const { source, arrays } = asArrays(["text", "integer", "json"], layout, rows);
    await this.query(upsertStatement(layout, source), arrays);
  }

  async differing(layout: Layout, rows: Cell[][]): Promise<string[]> {
    const { source, arrays } = asArrays(["text"], layout, rows);
    const found = await this.query<{ key: string }>(differingStatement(layout, source), arrays);
    return found.map(({ key }) => key);
  }

  async write<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.query("BEGIN ISOLATION LEVEL READ COMMITTED");
    try {
      const result = await work();
      await this.query("COMMIT");
      return result;
    } catch (error) {
      // If the connection is lost, the server rolls back by itself.
      await this.query("ROLLBACK").catch(() => {});
      throw error;
    }
  }

  async freeze(): Promise<void> {
    await this.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  }

  async tryLock(name: string): Promise<boolean> {
    const sql = `SELECT pg_try_advisory_lock(${lockId("$1::text")}) AS locked`;
    const [row] = await this.query<{ locked: boolean }>(sql, [name]);
    return row?.locked === true;
  }

  close(): Promise<void> {
    return this.client.end();
  }
}

/** Rows as an array for each column, so that one short statement carries any number of them. */
function asArrays(leadingTypes: string[], { columns }: Layout, rows: Cell[][]) {
  const types = [...leadingTypes, ...columns.map(({ kind }) => dialect.types[kind])];
  return {
    source: `SELECT ${types.map((type, position) => `unnest($${position + 1}::text[])::${type}`)}`,
    arrays: textArrays(types, rows),
  };
}

function clientFor(connectionString: string): pg.Client {
  try {
    return new pg.Client({
      connectionString,
      application_name: "weir",
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
    });
  } catch (error) {
    throw new SetupError(
      `The store's URL cannot be used: ${messageOf(error)}. Write it as ` +
        "postgres://USER:PASSWORD@HOST:PORT/DATABASE, and percent-encode any punctuation in the password.",
    );
  }
}

function explain(error: unknown): StoreError {
  const message = messageOf(error);
  if (!(error instanceof pg.DatabaseError) || error.severity === "FATAL") {
    return new StoreError(
      `Lost the connection to ${LABEL}: ${message}. The last commit stands, and the next run resumes from it.`,
    );
  }
  const remedy = error.code === DISK_FULL ? " The last commit stands: free some space and run again." : "";
  return new StoreError(`Cannot use ${LABEL}: ${message}.${remedy}`);
}
