import { SetupError } from "../errors.ts";
import type { Connection } from "./driver.ts";

/** Raised when an older Weir could no longer use a store safely. See docs/stores.md. */
const FORMAT_VERSION = 1;

const TABLES = [
  "_weir_store (format integer NOT NULL)",
  "_weir_captures (name text PRIMARY KEY, writer text NOT NULL, committed_at text, status text)",
  `_weir_state (capture text NOT NULL, position integer NOT NULL, updates text NOT NULL,
    PRIMARY KEY (capture, position))`,
  `_weir_collections (name text PRIMARY KEY, table_name text NOT NULL, version integer NOT NULL,
    columns text NOT NULL)`,
  `_weir_bindings (id integer PRIMARY KEY, capture text NOT NULL, path text NOT NULL, backfill bigint NOT NULL,
    collection text NOT NULL, collection_key text NOT NULL, table_lost integer NOT NULL)`,
];

export async function relationExists(db: Connection, name: string): Promise<boolean> {
  return (await db.query(db.dialect.findRelation, [name])).length > 0;
}

/** A transaction in which no other process can be creating tables. */
export function setUp<Result>(db: Connection, work: () => Promise<Result>): Promise<Result> {
  return db.write(async () => {
    for (const sql of db.dialect.lockSetup) await db.query(sql);
    return work();
  });
}

export function noStore(label: string): SetupError {
  return new SetupError(`There is no Weir store in ${label}. Make one with \`weir run\`, or check --store.`);
}

/** Makes sure that the database holds a store that this version can use. */
export async function checkFormat(db: Connection, label: string, create: boolean): Promise<void> {
  if (!(await relationExists(db, "_weir_store"))) {
    if (!create) throw noStore(label);
    await setUp(db, async () => {
      if (await relationExists(db, "_weir_store")) return;
      for (const table of TABLES) await db.query(`CREATE TABLE ${table}`);
      await db.query("INSERT INTO _weir_store VALUES ($1)", [FORMAT_VERSION]);
    });
  }
  const [row] = await db.query<{ format: number }>("SELECT format FROM _weir_store");
  if (row?.format === FORMAT_VERSION) return;
  throw new SetupError(
    `The store in ${label} has format ${row?.format}, but this Weir knows only format ${FORMAT_VERSION}. ` +
      "Upgrade Weir, or use another --store.",
  );
}
