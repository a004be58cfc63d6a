import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { isMassDelete, type Json } from "@weir/protocol";
import {
  byCollection,
  type Change,
  reduceChanges,
  type Sink,
  type Transaction,
} from "../commit/transaction.ts";
import { LockedError, StoreError } from "../errors.ts";
import type { ResolvedBinding } from "../model.ts";
import { type CompiledCollection, compileCollection } from "../schema/collection.ts";
import { type Registration, register } from "./bindings.ts";
import type { Connection } from "./driver.ts";
import { setUp } from "./format.ts";
import { StateLog } from "./state-log.ts";
import type { SavedStatus } from "./status.ts";
import { Table } from "./table.ts";

/** `weir status` tells whether a capture is running by holding its lock for a moment. */
const LOCK_ATTEMPTS = 10;
const LOCK_RETRY_MS = 50;

/** The only writer of one capture, for one caller at a time. After a {@link StoreError}, close it. */
export class Writer implements Sink {
  readonly #token = randomUUID();
  readonly #log: StateLog;
  readonly #tables = new Map<string, Table>();
  #registrations: Registration[] = [];
  #collections: CompiledCollection[] = [];

  private constructor(
    private readonly db: Connection,
    private readonly capture: string,
  ) {
    this.#log = new StateLog(db, capture);
  }

  /** Throws {@link LockedError} if the capture has a writer already. */
  static async lock(db: Connection, capture: string): Promise<Writer> {
    for (let attempt = 1; !(await db.tryLock(capture)); attempt++) {
      if (attempt === LOCK_ATTEMPTS) throw new LockedError(capture);
      await delay(LOCK_RETRY_MS);
    }
    const writer = new Writer(db, capture);
    const claim = `INSERT INTO _weir_captures (name, writer) VALUES ($1, $2)
      ON CONFLICT (name) DO UPDATE SET writer = excluded.writer`;
    await db.write(() => db.query(claim, [capture, writer.#token]));
    return writer;
  }

  async savedStatus(): Promise<SavedStatus | undefined> {
    const sql = "SELECT status FROM _weir_captures WHERE name = $1";
    const [row] = await this.db.query<{ status: string | null }>(sql, [this.capture]);
    return row?.status ? JSON.parse(row.status) : undefined;
  }

  saveStatus(status: SavedStatus): Promise<void> {
    return this.db.write(() => this.#set("status", JSON.stringify(status)));
  }

  /** Makes ready the tables of these bindings, to which later calls refer by index. */
  async attach(bindings: readonly ResolvedBinding[]): Promise<void> {
    this.#collections = bindings.map(({ collection }) => compileCollection(collection));
    await setUp(this.db, async () => {
      this.#registrations = await register(this.db, this.capture, bindings);
      await this.#lockTables();
      for (const table of this.#tables.values()) await table.restoreColumns();
      for (const [index, { collection }] of bindings.entries()) {
        await this.#binding(index).table.declare(collection.writeSchema);
        if (collection.readSchema) await this.#binding(index).table.declare(collection.readSchema);
      }
    });
  }

  state(): Promise<Json> {
    return this.#log.read();
  }

  commit(transaction: Transaction, more?: () => Transaction | undefined): Promise<void> {
    return this.#write(async () => {
      for (let part: Transaction | undefined = transaction; part; part = more?.()) {
        for (const { binding, documentSchema } of part.sourcedSchemas) {
          await this.#binding(binding).table.declare(documentSchema);
        }
        for (const batch of part.batches) await this.#apply(batch);
        if (part.updates.length > 0) await this.#log.append(part.updates);
      }
    });
  }

  /**
   * Drops the rows that were last written under an earlier `backfill`. Call it once the binding has been read in
   * full. If that would be a mass delete and is not allowed, the rows are held instead.
   */
  async prune(index: number, allowMassDelete: boolean): Promise<{ pruned: number; held: number }> {
    const { registration, table } = this.#binding(index);
    const { id, superseded } = registration;
    if (superseded.length === 0) return { pruned: 0, held: 0 };
    return this.#write(async () => {
      const absent = await table.count(superseded);
      if (!allowMassDelete && isMassDelete(absent, absent + (await table.count([id])))) {
        return { pruned: 0, held: absent };
      }
      await table.removeOwnedBy(superseded);
      await this.db.query(`DELETE FROM _weir_bindings WHERE id ${this.db.dialect.isAnyOf(1)}`, [superseded]);
      registration.superseded = [];
      return { pruned: absent, held: 0 };
    });
  }

  /** Whether the binding may still have rows from an earlier `backfill`. */
  awaitsPruning(index: number): boolean {
    return this.#binding(index).registration.superseded.length > 0;
  }

  /** Whether the binding's table has as many columns as it may. */
  isTableFull(index: number): boolean {
    return this.#binding(index).table.isFull;
  }

  /** Releases the lock. */
  close(): Promise<void> {
    return this.db.close();
  }

  #binding(index: number): { registration: Registration; table: Table } {
    const registration = this.#registrations[index];
    const table = registration && this.#tables.get(registration.collection);
    if (!registration || !table) throw new RangeError(`Binding ${index} is not attached.`);
    return { registration, table };
  }

  #write<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.db.write(async () => {
      await this.#set("committed_at", new Date().toISOString());
      await this.#lockTables();
      return work();
    });
  }

  /** A lock can be lost unnoticed, as when its file is deleted, so every write checks who the writer is. */
  async #set(column: "committed_at" | "status", value: string): Promise<void> {
    const sql = `UPDATE _weir_captures SET ${column} = $1 WHERE name = $2 AND writer = $3 RETURNING name`;
    const updated = await this.db.query(sql, [value, this.capture, this.#token]);
    if (updated.length === 0) throw new LockedError(this.capture);
  }

  /** Other captures may write to the same collections, and may have changed their columns. */
  async #lockTables(): Promise<void> {
    const { db } = this;
    const versions = await db.query<{ name: string; version: number }>(
      `SELECT name, version FROM _weir_collections WHERE name ${db.dialect.isAnyOf(1)}
        ORDER BY name ${db.dialect.forUpdate}`,
      [this.#registrations.map(({ collection }) => collection)],
    );
    for (const { name, version } of versions) {
      if (this.#tables.get(name)?.version === version) continue;
      const table = await Table.find(db, name);
      if (!table) throw new StoreError(`Collection ${name} has been removed from the store.`);
      this.#tables.set(name, table);
    }
  }

  async #apply(batch: Change[]): Promise<void> {
    for (const { collection, changes } of byCollection(batch, this.#collections)) {
      const { table } = this.#binding(changes[0]?.binding ?? -1);
      const stored = await table.get(
        changes.filter((each) => each.reduction === "merge").map(({ key }) => key),
      );
      const reduced = reduceChanges(collection, changes, (key) => stored.get(key));
      const rows = reduced.filter(({ reduction }) => reduction !== "delete");
      await table.remove(reduced.filter(({ reduction }) => reduction === "delete").map(({ key }) => key));
      await table.put(
        rows.map(({ binding, key, json, doc }) => ({
          key,
          json,
          doc,
          owner: this.#binding(binding).registration.id,
        })),
      );
    }
  }
}
