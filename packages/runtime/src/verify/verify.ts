import type { BindingProgress, Json } from "@weir/protocol";
import { applyUpdate, type Transaction } from "../commit/transaction.ts";
import { prepare } from "../connector/calls.ts";
import type { CallOptions } from "../connector/process.ts";
import { ConnectorError } from "../errors.ts";
import type { Capture, ResolvedBinding } from "../model.ts";
import type { CollectionReport, VerifyReport } from "../reports.ts";
import { allowsMassDelete, whyIncomplete } from "../run/completion.ts";
import { runSession } from "../run/session.ts";
import { compileCollection } from "../schema/collection.ts";
import { bindingRecords, pathOf } from "../store/bindings.ts";
import { StateLog } from "../store/state-log.ts";
import type { Store } from "../store/store.ts";
import { Table } from "../store/table.ts";
import { CollectionCheck } from "./collection-check.ts";
import { RepairNotes } from "./repair-notes.ts";
import { Scratch, type Shelf } from "./scratch.ts";

export interface VerifyOptions extends CallOptions {
  /** Mend the faults. This takes the capture's lock, and leaves its cursors alone. */
  repair?: boolean;
  /** Told of each step as it begins. */
  onStep?(text: string): void;
}

/**
 * Compares a capture's collections with a full read of its source. If any row differs, the source is read once
 * more. Two polls from the saved cursors, one before and one after, show which rows changed in between.
 */
export async function verify(
  capture: Capture,
  store: Store,
  options: VerifyOptions = {},
): Promise<VerifyReport> {
  const writer = options.repair ? await store.writer(capture.name) : undefined;
  let scratch: Scratch | undefined;
  try {
    scratch = new Scratch();
    const bindings = await prepare(capture, options);
    await writer?.attach(bindings);
    const verification = new Verification(capture, bindings, store, scratch, options);
    const checks = await verification.run();
    if (writer && checks.some(({ report }) => faultsIn(report) > 0)) {
      options.onStep?.("Repairing");
      const notes = new RepairNotes(bindings, verification.reporting);
      for (const check of checks) await check.repair(writer, notes);
    }
    const collections = checks.map(({ report }) => report);
    return {
      capture: capture.name,
      ok: collections.every((each) => faultsIn(each) === each.repaired),
      collections,
    };
  } finally {
    await writer?.close();
    scratch?.close();
  }
}

function faultsIn({ missing, stale, extra }: CollectionReport): number {
  return missing.count + stale.count + extra.count;
}

class Verification {
  /** The indexes of the bindings that have reported progress. */
  readonly reporting = new Set<number>();

  constructor(
    private readonly capture: Capture,
    private readonly bindings: ResolvedBinding[],
    private readonly store: Store,
    private readonly scratch: Scratch,
    private readonly options: VerifyOptions,
  ) {}

  async run(): Promise<CollectionCheck[]> {
    const { onStep } = this.options;
    const checks = await this.#checks();
    onStep?.("Polling for changes that the store has yet to get");
    const saved = await this.store.use((db) => new StateLog(db, this.capture.name).read());
    const polled = await this.#read("poll before", saved);
    onStep?.("Reading the source in full");
    await this.#read("first read", {});
    onStep?.("Comparing");
    await this.#withTables(checks, (check, table) => check.findSuspects(table));
    if (!checks.some((check) => check.hasSuspects)) return checks;
    onStep?.("Reading the source again, since some rows differ");
    await this.#read("second read", {});
    onStep?.("Polling for rows that changed during the check");
    await this.#read("poll after", polled);
    await this.#withTables(checks, (check, table) => check.judge(table));
    return checks;
  }

  async #checks(): Promise<CollectionCheck[]> {
    const records = await this.store.use(bindingRecords);
    const paths = new Set(this.bindings.map(pathOf));
    const others = records.filter(({ capture, path }) => capture !== this.capture.name || !paths.has(path));
    const checks = new Map<string, CollectionCheck>();
    for (const [binding, { collection }] of this.bindings.entries()) {
      const sharing = this.bindings.filter((each) => each.collection.name === collection.name);
      const subject = {
        binding,
        collection: compileCollection(collection),
        otherOwners: new Set(
          others.filter((each) => each.collection === collection.name).map(({ id }) => id),
        ),
        allowMassDelete: sharing.every(allowsMassDelete),
      };
      checks.set(collection.name, new CollectionCheck(subject, this.scratch, this.options.signal));
    }
    return [...checks.values()];
  }

  #withTables(checks: CollectionCheck[], work: (check: CollectionCheck, table?: Table) => Promise<void>) {
    return this.store.use(async (db) => {
      await db.freeze();
      for (const check of checks) await work(check, await Table.findExisting(db, check.report.collection));
    });
  }

  /** Catches up from `state` onto a shelf, and returns the state that it ends with. */
  async #read(shelf: Shelf, state: Json): Promise<Json> {
    const { capture, bindings, options } = this;
    const collections = bindings.map(({ collection }) => compileCollection(collection));
    const sink = this.scratch.sink(shelf, collections);
    const reports = new Map<number, BindingProgress>();
    let latest = state;
    const commit = (transaction: Transaction) => {
      latest = transaction.updates.reduce(applyUpdate, latest);
      return sink.commit(transaction);
    };
    await runSession({
      ...{ ...options, capture, bindings, state, sink: { commit }, durable: false, once: true },
      onProgress: (progress) => reports.set(progress.binding, progress),
    });
    options.signal?.throwIfAborted();
    for (const index of reports.keys()) this.reporting.add(index);
    for (const [index, binding] of bindings.entries()) {
      const problem = whyIncomplete(binding, reports.get(index), latest);
      if (problem) throw new ConnectorError(`${binding.name} cannot be verified. ${problem}`);
    }
    return latest;
  }
}
