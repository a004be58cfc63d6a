import type { BindingProgress, LogRecord } from "@weir/protocol";
import type { ResolvedBinding, Validation } from "../model.ts";
import type { BindingActivity, Failure } from "../reports.ts";
import { pathOf } from "../store/bindings.ts";
import type { SavedStatus } from "../store/status.ts";
import type { Writer } from "../store/writer.ts";
import { BindingTracker } from "./binding-tracker.ts";
import type { Committed } from "./committer.ts";
import { whyIncomplete } from "./completion.ts";

const SAVE_EVERY_MS = 500;

/** Follows a capture through the runs of its connector, for the display and for `weir status`. */
export class Tracker {
  /** The latest, for the next run to go on with. */
  validation: Validation | undefined;
  #bindings: BindingTracker[] | undefined;
  #connectorStatus: string | undefined;
  #error: Failure | undefined;
  #committed = 0;
  #unshown = false;
  #unsaved = false;
  #savedAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly saved: SavedStatus | undefined,
    private readonly show: (bindings: BindingActivity[]) => void,
  ) {
    this.validation = saved?.validation;
  }

  /** Whether the capture has ever got past validation in this store. */
  get hasRun(): boolean {
    return this.#bindings !== undefined || (this.saved?.bindings.length ?? 0) > 0;
  }

  get activity(): BindingActivity[] {
    return this.#all.map((binding) => binding.activity);
  }

  get #all(): BindingTracker[] {
    return this.#bindings ?? [];
  }

  starting(bindings: readonly ResolvedBinding[]): void {
    const saved = new Map(this.saved?.bindings.map((each) => [each.path, each]));
    this.#bindings ??= bindings.map(
      (each, index) => new BindingTracker(each, index, saved.get(pathOf(each))),
    );
    for (const binding of this.#bindings) binding.reset();
    this.#committed = 0;
    this.#unshown = true;
  }

  opened(): void {
    this.#error = undefined;
    for (const binding of this.#all) binding.opened();
    this.#unshown = true;
  }

  log({ message, fields }: LogRecord): void {
    if (fields?.eventType !== "connectorStatus") return;
    this.#connectorStatus = message;
    this.#unsaved = true;
  }

  report(progress: BindingProgress): void {
    this.#all[progress.binding]?.report(progress);
    this.#unshown = true;
  }

  failed(message: string): void {
    this.#error = { message, at: new Date().toISOString() };
  }

  /** The connector has exited with code 0. If it was asked to catch up first, a binding that did not has failed. */
  async exited(writer: Writer, openedAt: string, once: boolean): Promise<void> {
    // The state may be large, and says nothing that a report has not.
    const state = this.#all.every((each) => each.progress) ? {} : await writer.state();
    // A connector that has ever reported is taken at its word alone, since a signal also makes it exit cleanly.
    const reports = this.#all.some((each) => each.reports);
    for (const each of this.#all) {
      const problem = whyIncomplete(each.binding, each.progress, state);
      if (problem && once) each.setError(`${problem}${each.progress?.error ? "" : " Run it again."}`);
      else if (!problem && !reports) each.assumeCaughtUp(openedAt);
    }
    this.#unshown = true;
  }

  /** Takes in a commit, if there was one. Says whether there is news that it is too soon to save. */
  async settle(writer: Writer, committed?: Committed): Promise<boolean> {
    this.#committed += committed?.checkpoints ?? 0;
    for (const [index, count] of committed?.counts ?? []) this.#all[index]?.count(count);
    for (const binding of this.#all) if (await binding.settle(writer, this.#committed)) this.#unshown = true;
    if (this.#unshown || committed?.counts.length) {
      this.#unsaved ||= this.#unshown;
      this.#unshown = false;
      this.show(this.activity);
    }
    if (this.#unsaved && performance.now() - this.#savedAt >= SAVE_EVERY_MS) await this.save(writer);
    return this.#unsaved;
  }

  async save(writer: Writer): Promise<void> {
    this.#unsaved = false;
    this.#savedAt = performance.now();
    await writer.saveStatus({
      connectorStatus: this.#connectorStatus,
      error: this.#error,
      bindings: this.#bindings?.map((binding) => binding.status) ?? this.saved?.bindings ?? [],
      // Validating again may explain a failure.
      validation: this.#error || this.activity.some(({ error }) => error) ? undefined : this.validation,
    });
  }
}
