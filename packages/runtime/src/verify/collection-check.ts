import { isMassDelete, type JsonObject } from "@weir/protocol";
import { type Change, parseDocument, parseStored } from "../commit/transaction.ts";
import type { CollectionReport, Faults } from "../reports.ts";
import { heldDeletes } from "../run/completion.ts";
import type { CompiledCollection } from "../schema/collection.ts";
import type { Table } from "../store/table.ts";
import type { Writer } from "../store/writer.ts";
import { changedFields, differs, type Version } from "./compare.ts";
import type { RepairNotes } from "./repair-notes.ts";
import type { Entry, Scratch, Shelf } from "./scratch.ts";

const MAX_EXAMPLES = 5;

export interface Subject {
  collection: CompiledCollection;
  /** The index of one of the bindings that fill it. */
  binding: number;
  /** The ids of bindings outside the check that also write to it. Their rows are not ours to judge. */
  otherOwners: Set<number>;
  allowMassDelete: boolean;
}

/** Compares one collection with its source, a page at a time. */
export class CollectionCheck {
  readonly report: CollectionReport;
  readonly #name: string;
  #suspects = 0;

  constructor(
    private readonly subject: Subject,
    private readonly scratch: Scratch,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.#name = subject.collection.name;
    const none = (): Faults => ({ count: 0, examples: [] });
    this.report = {
      ...{ collection: this.#name, sourceRows: 0, storedRows: 0, unchecked: 0 },
      ...{ missing: none(), stale: none(), extra: none(), behind: 0, changed: 0, repaired: 0 },
    };
  }

  get hasSuspects(): boolean {
    return this.#suspects > 0;
  }

  /** Sets aside, as the store has them, the rows in which it differs from the first read. */
  async findSuspects(table: Table | undefined): Promise<void> {
    const { collection, binding, otherOwners } = this.subject;
    for await (const entries of this.#pages("first read")) {
      const present = entries.filter(({ json }) => json !== null);
      const stored = await table?.get(present.map(({ key }) => key));
      const agreeing: (Entry & { doc: JsonObject })[] = [];
      const differing: Entry[] = [];
      for (const entry of present) {
        const json = stored?.get(entry.key) ?? null;
        if (json === null || differs(collection, json, entry.json)) differing.push({ ...entry, json });
        else agreeing.push({ ...entry, json, doc: parseStored(json) });
      }
      const edited = new Set(await table?.edited(agreeing));
      this.report.sourceRows += present.length;
      this.#suspect([...differing, ...agreeing.filter(({ key }) => edited.has(key))]);
    }
    for await (const rows of table?.pages() ?? []) {
      this.signal?.throwIfAborted();
      const own = rows.filter(({ owner }) => !otherOwners.has(owner));
      const read = this.#get("first read", rows);
      this.report.storedRows += own.length;
      this.report.unchecked += rows.filter(
        ({ key, owner }) => otherOwners.has(owner) && !read.get(key)?.json,
      ).length;
      this.#suspect(own.filter(({ key }) => !read.get(key)?.json).map((row) => ({ ...row, binding })));
    }
  }

  /** A suspect is a fault only if neither the source nor the store has changed it since the check began. */
  async judge(table: Table | undefined): Promise<void> {
    const { collection } = this.subject;
    for await (const suspects of this.#pages("suspects")) {
      const storedNow = await table?.get(suspects.map(({ key }) => key));
      const [before, first] = [this.#get("poll before", suspects), this.#get("first read", suspects)];
      const [second, after] = [this.#get("second read", suspects), this.#get("poll after", suspects)];
      const repairs: Entry[] = [];
      for (const { key, binding, json: stored } of suspects) {
        const source = second.get(key) ?? { key, binding, json: null };
        const atStart = before.get(key) ?? { json: stored };
        const changed =
          (storedNow?.get(key) ?? null) !== stored ||
          differs(collection, first.get(key)?.json ?? null, source.json) ||
          differs(collection, atStart.json, (after.get(key) ?? atStart).json);
        if (changed) this.report.changed += 1;
        else {
          this.#count(stored, source.json);
          if (before.has(key) && !differs(collection, atStart.json, source.json)) this.report.behind += 1;
          repairs.push(source);
        }
      }
      this.scratch.put("repairs", this.#name, repairs);
    }
  }

  async repair(writer: Writer, notes: RepairNotes): Promise<void> {
    const { report, subject } = this;
    if (!subject.allowMassDelete && isMassDelete(report.extra.count, report.storedRows)) {
      report.held = heldDeletes(report.extra.count);
    }
    for await (const entries of this.#pages("repairs")) {
      const repairs = entries.filter(({ json }) => json !== null || !report.held);
      const batches = [repairs.map((each) => this.#change(each))];
      await writer.commit({
        batches,
        updates: notes.updatesFor(repairs),
        sourcedSchemas: [],
        counts: new Map(),
      });
      report.repaired += repairs.length;
    }
  }

  #change({ key, binding, json }: Entry): Change {
    if (json === null) return { key, binding, json: "{}", doc: {}, reduction: "delete" };
    const doc = parseDocument(json);
    return { key, binding, json, doc, reduction: this.subject.collection.reducer.reductionFor(doc) };
  }

  #count(stored: Version, source: Version): void {
    const { collection } = this.subject;
    const faults = this.report[stored === null ? "missing" : source === null ? "extra" : "stale"];
    faults.count += 1;
    if (faults.examples.length === MAX_EXAMPLES) return;
    const key = collection.keyOf(parseStored(source ?? stored ?? ""));
    const fields = stored && source ? changedFields(collection, stored, source) : [];
    faults.examples.push(fields.length > 0 ? { key, fields } : { key });
  }

  #suspect(entries: Entry[]): void {
    this.#suspects += entries.length;
    this.scratch.put("suspects", this.#name, entries);
  }

  #get(shelf: Shelf, rows: { key: string }[]): Map<string, Entry> {
    const keys = rows.map(({ key }) => key);
    return this.scratch.get(shelf, this.#name, keys);
  }

  async *#pages(shelf: Shelf): AsyncGenerator<Entry[]> {
    for await (const entries of this.scratch.pages(shelf, this.#name)) {
      this.signal?.throwIfAborted();
      yield entries;
    }
  }
}
