import { SetupError } from "../errors.ts";
import type { ResolvedBinding } from "../model.ts";
import { type Connection, quote } from "./driver.ts";
import { relationExists } from "./format.ts";
import { sqlNames } from "./names.ts";
import { Table } from "./table.ts";

/** A binding at one value of its `backfill`. Every row carries the id of the one that wrote it last. */
export interface BindingRecord {
  id: number;
  capture: string;
  path: string;
  backfill: number;
  collection: string;
  collection_key: string;
  /** 1 if its table was dropped after it had begun, whichever capture then made the new one. */
  table_lost: number;
}

export function pathOf({ resourcePath }: ResolvedBinding): string {
  return JSON.stringify(resourcePath);
}

/** Oldest first. */
export async function bindingRecords(db: Connection): Promise<BindingRecord[]> {
  const records = await db.query<BindingRecord>("SELECT * FROM _weir_bindings ORDER BY id");
  return records.map((record) => ({ ...record, backfill: Number(record.backfill) }));
}

export interface Registration {
  id: number;
  collection: string;
  /** The ids under earlier values of `backfill`, whose rows go once the binding has been read again. */
  superseded: number[];
}

/** Gives each binding an id and a table. Refuses a change after which the saved cursors would skip rows. */
export async function register(
  db: Connection,
  capture: string,
  bindings: readonly ResolvedBinding[],
): Promise<Registration[]> {
  for (const { collection } of bindings) await ensureTable(db, collection.name);
  const records = await bindingRecords(db);
  let lastId = records.at(-1)?.id ?? 0;
  const registrations: Registration[] = [];
  for (const binding of bindings) {
    const { collection, backfill } = binding;
    const path = pathOf(binding);
    const history = records.filter((record) => record.capture === capture && record.path === path);
    const last = history.at(-1);
    if (last) refuseUnsafeChange(last, binding);
    const id = last?.backfill === backfill ? last.id : ++lastId;
    if (id !== last?.id) {
      const values = [id, capture, path, backfill, collection.name, JSON.stringify(collection.key)];
      await db.query("INSERT INTO _weir_bindings VALUES ($1, $2, $3, $4, $5, $6, 0)", values);
    }
    const superseded = history.filter((record) => record.id !== id && record.collection === collection.name);
    registrations.push({ id, collection: collection.name, superseded: superseded.map((each) => each.id) });
  }
  return registrations;
}

function refuseUnsafeChange(last: BindingRecord, binding: ResolvedBinding): void {
  const { backfill, collection, name } = binding;
  if (backfill > last.backfill) return;
  const subject = `Binding ${name} of ${last.capture}`;
  if (backfill < last.backfill) {
    throw new SetupError(
      `${subject} has already run with \`backfill: ${last.backfill}\`, which can only go up. Set it back.`,
    );
  }
  const problem =
    (collection.name !== last.collection && `now targets ${collection.name}, not ${last.collection}`) ||
    (JSON.stringify(collection.key) !== last.collection_key && "has a collection whose key has changed") ||
    (last.table_lost === 1 && "has lost its table");
  if (!problem) return;
  throw new SetupError(`${subject} ${problem}. Set \`backfill: ${backfill + 1}\` on it, to read it again.`);
}

/** A name that anything else has is never taken over. */
async function ensureTable(db: Connection, collection: string): Promise<void> {
  const known = await Table.find(db, collection);
  if (known && (await relationExists(db, known.name))) return;
  const name = known?.name ?? (await freeName(db, collection));
  await db.query(`CREATE TABLE ${quote(name)} ${db.dialect.tableDefinition}`);
  await db.query("DELETE FROM _weir_collections WHERE name = $1", [collection]);
  const version = (known?.version ?? 0) + 1;
  await db.query("INSERT INTO _weir_collections VALUES ($1, $2, $3, '[]')", [collection, name, version]);
  await db.query("UPDATE _weir_bindings SET table_lost = 1 WHERE collection = $1", [collection]);
}

async function freeName(db: Connection, collection: string): Promise<string> {
  // Both databases keep a prefix for themselves.
  const names = sqlNames(collection.replace(/^(?=(?:sqlite|libsql|pg)[^a-z\d])/i, "_"));
  for (;;) {
    const name = names.next().value;
    const claims = await db.query("SELECT 1 FROM _weir_collections WHERE table_name = $1", [name]);
    if (claims.length === 0 && !(await relationExists(db, name))) return name;
  }
}
