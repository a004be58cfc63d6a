import { SetupError } from "../errors.ts";
import type { CaptureStatus } from "../reports.ts";
import type { Connection, Driver } from "./driver.ts";
import { checkFormat } from "./format.ts";
import { readStatus } from "./status.ts";
import { Table } from "./table.ts";
import { Writer } from "./writer.ts";

/** Collections as tables of current rows, with the state of the captures that fill them. */
export class Store {
  constructor(private readonly driver: Driver) {}

  /** Names the store without giving away a secret. */
  get label(): string {
    return this.driver.label;
  }

  collections(): Promise<{ name: string; table: string }[]> {
    return this.use((db) =>
      db.query('SELECT name, table_name AS "table" FROM _weir_collections ORDER BY name'),
    );
  }

  /** Works while a run is going, and never holds it up. */
  async status(): Promise<CaptureStatus[]> {
    const statuses: CaptureStatus[] = [];
    for (const status of await this.use(readStatus)) {
      statuses.push({ ...status, running: !(await this.use((db) => db.tryLock(status.capture))) });
    }
    return statuses;
  }

  /** A collection's documents as JSON texts, a page at a time, all as of one moment. */
  async *export(collection: string): AsyncGenerator<string[]> {
    const db = await this.driver.connect();
    try {
      await db.freeze();
      const table = await Table.findExisting(db, collection);
      if (!table) {
        throw new SetupError(
          `The store has no table for ${collection}. If it was dropped, raise its binding's \`backfill\` and run again.`,
        );
      }
      for await (const rows of table.pages()) yield rows.map(({ json }) => json);
    } finally {
      await db.close();
    }
  }

  /** Takes a capture's lock until the writer is closed. Throws `LockedError` if another has it. */
  async writer(capture: string): Promise<Writer> {
    const db = await this.driver.connect();
    try {
      return await Writer.lock(db, capture);
    } catch (error) {
      await db.close();
      throw error;
    }
  }

  /** Lends `work` a connection. */
  async use<Result>(work: (db: Connection) => Promise<Result>): Promise<Result> {
    const db = await this.driver.connect();
    try {
      return await work(db);
    } finally {
      await db.close();
    }
  }

  async close(): Promise<void> {
    this.driver.close();
  }
}

/** Opens a SQLite file or a `postgres://` URL. With `create: false` there must be a store there already. */
export async function openStore(location: string, { create = true } = {}): Promise<Store> {
  const store = new Store(await driverFor(location, create));
  try {
    await store.use((db) => checkFormat(db, store.label, create));
    return store;
  } catch (error) {
    await store.close();
    throw error;
  }
}

async function driverFor(location: string, create: boolean): Promise<Driver> {
  if (/^postgres(?:ql)?:\/\//i.test(location))
    return (await import("./postgres.ts")).postgresDriver(location);
  // A mistyped URL must not become a file that has a password for a name.
  if (/:\/|^[^/]*:.*@|password=|^postgres(?:ql)?:|^$/i.test(location)) {
    throw new SetupError("A store is the path of a SQLite file, or a URL that starts with postgres://.");
  }
  return (await import("./sqlite.ts")).sqliteDriver(location, create);
}
