import { type ConnectorContext, durationMs, HttpError, UnavailableError } from "@weir/sdk";
import { SageError } from "../api/errors.ts";
import { and, atLeast, equalTo, greaterThan, isNotNull } from "../api/query.ts";
import type { Table } from "../api/table.ts";
import type { Config } from "../config.ts";
import { type ObjectSpec, specOf } from "../objects.ts";
import type { Dates } from "../preferences.ts";
import { WESTMOST_OFFSET_MS } from "../rows/zone.ts";

const HOUR_MS = 3_600_000;
/** How long each finding about the shared query stands. A failure may have been a passing one. */
const STANDS_MS = { proven: 30 * 24 * HOUR_MS, untested: 24 * HOUR_MS, failed: 6 * HOUR_MS };
const LOG_BEGINS = Date.UTC(2017, 0);
const FIELDS = ["OBJECTTYPE", "OBJECTKEY", "ACCESSTIME"];

/** The audit log's `OBJECTKEY` for each delete, with its `ACCESSTIME`. A key may be a natural id. */
export type Hints = ReadonlyMap<string, string>;

type Outcome = Map<string, Hints> | "refused" | "ask by type";

/**
 * Reads deletes from AUDITHISTORY. The bindings of a poll share one query, which names no type, since naming
 * several may silently match nothing. Where naming none fails too, each type gets a query of its own.
 */
export class AuditLog {
  /** Audit rows can stay pending longer than the rows that they describe. */
  readonly lookbackMs: number;
  readonly #readings = new Map<
    string | undefined,
    { at: number; since: number; outcome: Promise<Outcome> }
  >();
  #refusedAt: number | undefined;

  constructor(
    private readonly table: Table,
    private readonly context: ConnectorContext<Config>,
  ) {
    this.lookbackMs = durationMs(context.config.advanced.lookback) * 1.25;
  }

  /** False for an hour after a refusal. The next read is then the probe. */
  get mayBeReadable(): boolean {
    // A little under the hour, since the refusal came a moment after its poll was due.
    return this.#refusedAt === undefined || this.context.clock.now() - this.#refusedAt >= 0.9 * HOUR_MS;
  }

  /** The object's deletes since `since`, and perhaps earlier ones, as of `poll`. Undefined without permission. */
  async deletes(spec: ObjectSpec, since: number, poll: number, dates: Dates): Promise<Hints | undefined> {
    if (!this.mayBeReadable) return undefined;
    const type = spec.name.toLowerCase();
    let outcome = await this.#reading(undefined, since, poll, dates);
    if (outcome === "ask by type" && spec.deletes === "audit")
      outcome = await this.#reading(type, since, poll, dates);
    if (outcome === "refused") return undefined;
    return (outcome !== "ask by type" && outcome.get(type)) || new Map();
  }

  #reading(type: string | undefined, since: number, poll: number, dates: Dates): Promise<Outcome> {
    const latest = this.#readings.get(type);
    if (latest && latest.at >= poll && latest.since <= since) return latest.outcome;
    // Far enough back for a binding whose lookback pass falls at this poll, whoever asks first.
    const earliest = Math.min(since, poll - 2 * this.lookbackMs);
    const outcome = this.#read(type, earliest, dates);
    this.#readings.set(type, { at: this.context.clock.now(), since: earliest, outcome });
    outcome.catch(() => this.#readings.delete(type));
    return outcome;
  }

  async #read(type: string | undefined, since: number, dates: Dates): Promise<Outcome> {
    const { clock, log, remark } = this.context;
    try {
      const outcome = await (type ? this.#list(type, since, dates) : this.#listShared(since, dates));
      if (outcome === "ask by type") return outcome;
      this.#refusedAt = undefined;
      remark("audit", undefined);
      return outcome;
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      if (this.#refusedAt === undefined) log.warn(`${NO_PERMISSION} ${error.message}`);
      this.#refusedAt = clock.now();
      remark("audit", NO_PERMISSION);
      return "refused";
    }
  }

  async #listShared(since: number, dates: Dates): Promise<Outcome> {
    const { clock, memo } = this.context;
    const stands = clock.now() < Number(memo.get("shared_audit_until"));
    if (stands && memo.get("shared_audit") === "failed") return "ask by type";
    let finding: keyof typeof STANDS_MS = "failed";
    let byType = new Map<string, Hints>();
    try {
      byType = await this.#list(undefined, since, dates);
      if (stands) return byType;
      finding = byType.size > 0 ? "proven" : await this.#testEmptyAnswer(dates);
    } catch (error) {
      if (!(error instanceof SageError || (error instanceof HttpError && error.kind === "timeout")))
        throw error;
    }
    memo.set("shared_audit", finding);
    memo.set("shared_audit_until", clock.now() + STANDS_MS[finding]);
    return finding === "failed" ? "ask by type" : byType;
  }

  /** An empty answer means something only if a query with no type can find any audit row at all. */
  async #testEmptyAnswer(dates: Dates): Promise<keyof typeof STANDS_MS> {
    const finds = async (type: string | undefined) => {
      const filter = and(
        equalTo("OBJECTTYPE", type),
        greaterThan("ACCESSTIME", dates.literal(LOG_BEGINS, "TIMESTAMP")),
      );
      return (await this.table.page({ fields: FIELDS, filter, limit: 1 })).full;
    };
    if (await finds(undefined)) return "proven";
    for (const name of new Set(this.context.bound.map(({ name }) => specOf(name).parent ?? name))) {
      if (specOf(name).deletes === "audit" && (await finds(name.toLowerCase()))) return "failed";
    }
    return "untested";
  }

  /** Pages by OBJECTKEY. The log has no RECORDNO, and its times may not be in the zone of its filters. */
  async #list(type: string | undefined, since: number, dates: Dates): Promise<Map<string, Hints>> {
    const byType = new Map<string, Map<string, string>>();
    const recent = greaterThan("ACCESSTIME", dates.literal(since + WESTMOST_OFFSET_MS, "TIMESTAMP"));
    const wanted = and(equalTo("OBJECTTYPE", type), equalTo("ACCESSMODE", "D"), recent);
    for (let from: string | undefined; ; ) {
      // Types share keys, so the last key of a page is asked for again.
      const filter = and(wanted, atLeast("OBJECTKEY", from) ?? isNotNull("OBJECTKEY"));
      const { rows, full } = await this.table.page({ fields: FIELDS, filter, orderBy: ["OBJECTKEY"] });
      for (const row of rows.all()) {
        const name = type ?? String(row.OBJECTTYPE).toLowerCase();
        byType.set(name, (byType.get(name) ?? new Map()).set(String(row.OBJECTKEY), String(row.ACCESSTIME)));
      }
      if (!full) return byType;
      const last = String(rows.last?.OBJECTKEY);
      if (last === from) throw new Error("Paging of AUDITHISTORY by OBJECTKEY does not advance.");
      from = last;
    }
  }
}

const NO_PERMISSION =
  "This user may not read the audit log, so deletes wait for the next key scan. " +
  "To get them at each poll, grant View on custom reports, under Platform Services.";
