import type { BindingProgress } from "@weir/protocol";
import type { ResolvedBinding } from "../model.ts";
import type { BindingActivity, Failure, Phase } from "../reports.ts";
import { pathOf } from "../store/bindings.ts";
import type { SavedBinding } from "../store/status.ts";
import type { Writer } from "../store/writer.ts";
import { allowsMassDelete, heldDeletes } from "./completion.ts";

const TABLE_FULL = "The table has as many columns as it may. Any further fields are only in its _doc column.";
const AWAITING_EXIT =
  "This connector does not report the end of a backfill, so rows that do not come back are dropped only when " +
  "it exits by itself. One on estuary-cdk does that once a day.";

/** Follows one binding through the runs of its connector, and prunes it when it has been read again in full. */
export class BindingTracker {
  /** The latest report of this run of the connector. */
  progress: BindingProgress | undefined;
  readonly #counts = { documents: 0, deletes: 0, pruned: 0 };
  #phase: Phase = "starting";
  #calls: number | undefined;
  #caughtUpAt: string | undefined;
  #error: string | undefined;
  #lastError: Failure | undefined;
  #held = 0;
  #tableFull = false;
  #awaitsPruning = false;
  #pruneTried = false;
  /** Claims to have caught up, each true only once the checkpoints before it are committed. */
  readonly #claims: { checkpoints: number; caughtUpAt?: string }[] = [];

  constructor(
    readonly binding: ResolvedBinding,
    private readonly index: number,
    private readonly saved: SavedBinding | undefined,
  ) {
    if (saved?.backfill === binding.backfill) this.#caughtUpAt = saved.caughtUpAt;
    this.#lastError = saved?.lastError;
  }

  /** Whether its connector reports progress, as far as this run and earlier ones have shown. */
  get reports(): boolean {
    return (this.#calls ?? this.saved?.totalCalls) !== undefined;
  }

  opened(): void {
    if (!this.reports) this.#phase = "running";
  }

  /** The connector is about to start again, and will count from zero. */
  reset(): void {
    this.progress = undefined;
    this.#claims.length = 0;
    this.#phase = "starting";
    this.#error = undefined;
  }

  report(progress: BindingProgress): void {
    const previous = this.progress;
    this.progress = progress;
    // It is not idle until its documents are in the store.
    if (progress.phase !== "idle") this.#phase = progress.phase;
    this.#calls = (this.#calls ?? 0) + progress.calls - (previous?.calls ?? 0);
    this.setError(progress.error);
    if (progress.complete && !(previous?.complete && previous.caughtUpAt === progress.caughtUpAt)) {
      this.#claims.push(progress);
    }
  }

  setError(message: string | undefined): void {
    if (message && message !== this.#error) this.#lastError = { message, at: new Date().toISOString() };
    if (message && !this.progress) this.#phase = "failed";
    this.#error = message;
  }

  /** Takes a clean exit as the claim of a connector that makes none. */
  assumeCaughtUp(at: string): void {
    this.#phase = "idle";
    this.#claims.push({ checkpoints: 0, caughtUpAt: at });
  }

  count({ documents, deletes }: { documents: number; deletes: number }): void {
    // Reports may be a minute apart.
    if (this.#phase === "starting") this.#phase = "running";
    this.#counts.documents += documents;
    this.#counts.deletes += deletes;
  }

  /** Acts on the claims that the `committed` checkpoints have made true. Says whether anything changed. */
  async settle(writer: Writer, committed: number): Promise<boolean> {
    this.#tableFull = writer.isTableFull(this.index);
    this.#awaitsPruning = writer.awaitsPruning(this.index);
    const before = this.#phase;
    if (this.progress?.phase === "idle" && this.progress.checkpoints <= committed) this.#phase = "idle";
    const due = this.#claims.findLastIndex(({ checkpoints }) => checkpoints <= committed) + 1;
    const claim = this.#claims.splice(0, due).at(-1);
    if (!claim) return this.#phase !== before;
    if (!this.#pruneTried) {
      const { pruned, held } = await writer.prune(this.index, allowsMassDelete(this.binding));
      this.#counts.pruned += pruned;
      this.#held = held;
      this.#pruneTried = true;
    }
    this.#caughtUpAt = claim.caughtUpAt;
    return true;
  }

  get activity(): BindingActivity {
    return { ...this.#common(), ...this.#counts, total: this.progress?.total, error: this.#error };
  }

  get status(): SavedBinding {
    const earlierCalls = this.saved?.totalCalls;
    return {
      ...this.#common(),
      path: pathOf(this.binding),
      backfill: this.binding.backfill,
      totalCalls: this.#calls === undefined ? earlierCalls : this.#calls + (earlierCalls ?? 0),
      failing: this.#error !== undefined,
      lastError: this.#lastError,
    };
  }

  #common() {
    return {
      name: this.binding.name,
      collection: this.binding.collection.name,
      phase: this.#phase,
      calls: this.#calls,
      caughtUpAt: this.#caughtUpAt,
      notices: [
        ...(this.progress?.notices ?? []),
        ...(this.#held > 0 ? [heldDeletes(this.#held)] : []),
        ...(this.#awaitsPruning && !this.#pruneTried && !this.reports ? [AWAITING_EXIT] : []),
        ...(this.#tableFull ? [TABLE_FULL] : []),
      ],
    };
  }
}
