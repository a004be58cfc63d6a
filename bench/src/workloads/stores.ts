import { join } from "node:path";
import pg from "pg";
import { Catalog } from "../measure/catalog.ts";
import { median, type Usage } from "../measure/process.ts";
import { scratchFolder } from "../paths.ts";
import { figure, megabytes, percent, type Table } from "../report.ts";
import { withServer } from "../servers/server.ts";
import { ASHBY, captureOf, SAGE } from "./subjects.ts";

type WithStore = (use: (store: string) => Promise<Usage>) => Promise<Usage>;

const withSqlite: WithStore = (use) => use(join(scratchFolder(), "weir.db"));

const withPostgres =
  (server: string): WithStore =>
  async (use) => {
    const name = `weir_bench_${process.pid}`;
    const admin = new pg.Client(server);
    await admin.connect();
    await admin.query(`CREATE DATABASE ${name}`);
    try {
      return await use(Object.assign(new URL(server), { pathname: name }).href);
    } finally {
      await admin.query(`DROP DATABASE ${name} WITH (FORCE)`).finally(() => admin.end());
    }
  };

/** `weir run --once` into an empty store, against the connector writing to a pipe. */
export async function stores(): Promise<Table> {
  const { PG_URL } = process.env;
  if (!PG_URL) console.error("PG_URL is not set, so PostgreSQL is left out.");
  const kinds = Object.entries({ SQLite: withSqlite, ...(PG_URL && { PostgreSQL: withPostgres(PG_URL) }) });
  const rows: string[][] = [];
  const wall = (usage: Usage) => usage.wallSeconds;
  for (const subject of [SAGE, ASHBY]) {
    await withServer({ ...subject, replay: true }, async (server) => {
      const catalog = await new Catalog().discover(subject, server.config);
      const alone = () => captureOf(subject, server).run({ expect: subject.rows });
      await alone();
      const own = await median(3, alone, wall);
      for (const [kind, withStore] of kinds) {
        const run = async (store: string) => {
          const usage = await catalog.weir(["run", "--once"], { store });
          await catalog.weir(["export", catalog.collection], { store, expect: subject.rows });
          return usage;
        };
        const stored = await median(3, () => withStore(run), wall);
        const rates = [figure(subject.rows / wall(stored)), percent(wall(own) / wall(stored))];
        rows.push([
          `${subject.label}, ${figure(subject.rows)} rows`,
          kind,
          ...rates,
          megabytes(stored.peakMB),
        ]);
      }
    });
  }
  return { columns: ["Work", "Store", "Rows per second", "Of the connector alone", "Peak of `weir`"], rows };
}
