import { type ChangesContext, type Closes, type TimeBatch, type TimePass, timePasses } from "@weir/sdk";
import { MAX_IN_VALUES } from "../api/query.ts";
import { specOf } from "../objects.ts";
import { wallClockOf } from "../rows/calendar.ts";
import type { Doc } from "../rows/convert.ts";
import type { Key, Source } from "./records.ts";

type Reader = (
  pass: TimePass<never>,
  context: ChangesContext,
) => AsyncGenerator<TimeBatch<Doc, never>, Closes>;

const RECORD_NUMBER = /^([1-9]\d{0,14})(--REC)?$/;

/** The two subtasks that find deletes at each poll. The key scan finds those that they cannot. */
export function deletionPasses(source: Source) {
  const { company, spec } = source;
  return timePasses<Doc>({
    lag: company.context.config.advanced.realtime_lag,
    lookback: `PT${company.auditLog.lookbackMs / 1000}S`,
    suffixes: ["_deletions"],
    behindMs: () => company.gateway.behindMs,
    gate: () => spec.parent !== undefined || company.auditLog.mayBeReadable,
    read: spec.parent === undefined ? auditedDeletes(source) : vanishedLines(source, spec.parent),
  });
}

/** An audit row is only a hint: its key may be a natural id that looks like another row's RECORDNO. */
function auditedDeletes({ company, spec, records, dates }: Source): Reader {
  /** Reads overlap, and a hint must not cost a query each time it is seen. */
  let handled = new Set<string>();

  return async function* ({ kind, since }, { poll, known, signal, clock }) {
    const hints = await company.auditLog.deletes(spec, Date.parse(since), poll, dates);
    if (!hints) return "nothing";
    const holds = (key: Key) => known.has({ [records.key]: key });
    const suspects: { key: Key; hint: string }[] = [];
    let unexplained = false;
    for (const hint of hints.keys()) {
      const digits = RECORD_NUMBER.exec(hint)?.[1];
      const key = records.hasIntegerKey
        ? digits && Number(digits)
        : (digits ?? (holds(hint) ? hint : undefined));
      if (key && known.wasDeleted({ [records.key]: key })) continue;
      // The row may have outlived its audit row for a while, so lookback passes ask after it again.
      if (key && (!handled.has(hint) || (kind === "lookback" && holds(key)))) suspects.push({ key, hint });
      const mayBeNatural = !key || (digits === hint && !holds(key));
      unexplained ||= mayBeNatural && !handled.has(hint) && known.size > 0;
    }
    for (let start = 0; start < suspects.length; start += MAX_IN_VALUES) {
      const batch = suspects.slice(start, start + MAX_IN_VALUES);
      const gone = await records.gone(
        batch.map(({ key }) => key),
        signal,
      );
      unexplained ||= batch.some(({ key, hint }) => !gone.has(key) && !handled.has(hint));
      const deletes = batch
        .filter(({ key }) => gone.has(key))
        .map(({ key, hint }) => {
          const at = dates.calendar.timestamp(hints.get(hint) ?? "");
          return records.tombstone(key, wallClockOf(at) ? at : new Date(clock.now()).toISOString());
        });
      yield { deletes };
    }
    // Something was deleted, but the hint does not say what.
    if (unexplained) yield { request: "scan" };
    handled = new Set(hints.keys());
  };
}

/**
 * Lines vanish without trace when their parent is edited or deleted. So they are counted at every poll, unless it
 * is known that nothing has happened to them or to their parents.
 */
function vanishedLines({ company, spec, records, dates }: Source, parentName: string): Reader {
  const parentSpec = specOf(parentName);
  const [parents, lines] = [company.activity(parentName), company.activity(spec.name)];

  return async function* ({ since }, { poll, known, signal }) {
    const audited = parentSpec.deletes === "audit";
    const hints = audited
      ? await company.auditLog.deletes(parentSpec, Date.parse(since), poll, dates)
      : undefined;
    for (const hint of hints?.keys() ?? []) lines.note(`parent ${hint} deleted`);
    const events = parents.events + lines.events;
    if (!hints || parents.readAt < poll || events !== lines.eventsWhenCounted) {
      // A scan of integer keys starts with a count of its own. A scan of text keys lists them all.
      const tally = records.hasIntegerKey
        ? undefined
        : await records.table.tally(records.key, {}, { summed: false, signal });
      if (tally?.count !== known.size) yield { request: "scan" };
      lines.eventsWhenCounted = events;
    }
    return audited && !hints ? "nothing" : undefined;
  };
}
