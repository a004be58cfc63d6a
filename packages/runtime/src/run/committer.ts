import type { Sink, Transaction } from "../commit/transaction.ts";
import type { Transactor } from "../commit/transactor.ts";
import { Pump } from "./pump.ts";

/** Checkpoints go to the sink once they are this large, or have waited this long. */
const PART_BYTES = 1024 * 1024;
const DELAY_MS = 50;
/** A backlog shares a commit, which rewrites every index page that it touches, up to this size. */
const COMMIT_BYTES = 6 * 1024 * 1024;

export interface Committed {
  checkpoints: number;
  /** Several may be for one binding. */
  counts: [binding: number, count: { documents: number; deletes: number }][];
}

interface Options {
  /** How long a checkpoint may wait for others. */
  delayMs?: number;
  /** Follows each turn, even one that had nothing to commit. Returns true to have another soon. */
  onCommit(committed: Committed): Promise<boolean>;
  onFailure(error: unknown): void;
}

/** Decides when a run's checkpoints are committed, and holds back its output while the sink is behind. */
export class Committer {
  readonly #pump: Pump;
  #onTaken = () => {};

  constructor(
    private readonly transactor: Transactor,
    private readonly sink: Sink,
    private readonly options: Options,
  ) {
    this.#pump = new Pump(() => this.#commit(), options.onFailure);
    this.soon(options.delayMs);
  }

  /** Resolves when there is room for more lines. */
  async accept(lines: string[]): Promise<void> {
    const { transactor } = this;
    for (const line of lines) transactor.accept(line);
    if (this.#hasBacklog) {
      await new Promise<void>((resolve, reject) => {
        this.#onTaken = resolve;
        this.#pump.now().catch(reject);
      });
    } else if (transactor.readyBytes > 0) this.soon(this.options.delayMs);
  }

  soon(delayMs = DELAY_MS): void {
    this.#pump.soon(delayMs);
  }

  /** Commits what is ready, and waits for that. */
  close(): Promise<void> {
    return this.#pump.close();
  }

  get #hasBacklog(): boolean {
    return this.transactor.readyBytes >= PART_BYTES;
  }

  async #commit(): Promise<void> {
    const committed: Committed = { checkpoints: 0, counts: [] };
    let bytes = 0;
    const take = (): Transaction | undefined => {
      bytes += this.transactor.readyBytes;
      const part = this.transactor.take();
      committed.checkpoints += part?.updates.length ?? 0;
      committed.counts.push(...(part?.counts ?? []));
      this.#onTaken();
      return part;
    };
    // Only a backlog joins in, since a trickle could keep one commit open for minutes.
    const more = () => (bytes < COMMIT_BYTES && this.#hasBacklog ? take() : undefined);
    const first = take();
    if (first) await this.sink.commit(first, more);
    if (await this.options.onCommit(committed)) this.soon();
  }
}
