import { setTimeout as delay } from "node:timers/promises";
import type { LogRecord } from "@weir/protocol";
import { apply, validate } from "../connector/calls.ts";
import { ConnectorError, LockedError, RuntimeError, SetupError, StoreError } from "../errors.ts";
import type { Capture, ResolvedBinding } from "../model.ts";
import type { CaptureSummary, RunEvent } from "../reports.ts";
import type { Store } from "../store/store.ts";
import type { Writer } from "../store/writer.ts";
import { runSession } from "./session.ts";
import { Tracker } from "./tracker.ts";

/** Flow accepts an interval of zero, which would start a connector in a tight loop. */
const MIN_INTERVAL_MS = 1_000;
const FIRST_RETRY_MS = 1_000;
const MAX_RETRY_MS = 10 * 60_000;
/** A connector that lasts this long has recovered, so its next failure counts as a first. */
const HEALTHY_MS = 10 * 60_000;
/** Node fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export interface RunOptions {
  /** Poll now, catch up and return, with no restarts. */
  once?: boolean;
  /** Ask connectors for progress several times a second, rather than once a minute. */
  liveProgress?: boolean;
  /** Stops the run cleanly. */
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
  answerTimeoutMs?: number;
}

/** The wait after so many failures in a row: doubling, with up to a quarter added so that captures spread out. */
export function backOffMs(failures: number): number {
  return Math.round(Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), MAX_RETRY_MS) * (1 + Math.random() / 4));
}

/** Keeps one capture running, and holds its lock from {@link lock} to {@link release}. */
export class Supervisor {
  #writer: Writer | undefined;
  #bindings: ResolvedBinding[] | undefined;
  #openedAt = 0;

  private constructor(
    private readonly capture: Capture,
    private readonly store: Store,
    private readonly options: RunOptions,
    private readonly tracker: Tracker,
  ) {}

  static async lock(capture: Capture, store: Store, options: RunOptions): Promise<Supervisor> {
    const writer = await store.writer(capture.name);
    try {
      const tracker = new Tracker(await writer.savedStatus(), (bindings) =>
        options.onEvent?.({ capture: capture.name, type: "progress", bindings }),
      );
      const supervisor = new Supervisor(capture, store, options, tracker);
      supervisor.#writer = writer;
      return supervisor;
    } catch (error) {
      await writer.close();
      throw error;
    }
  }

  async run(): Promise<CaptureSummary> {
    const { once, signal, onEvent } = this.options;
    const capture = this.capture.name;
    for (let restarts = 0, failures = 0; ; restarts++) {
      const startedAt = performance.now();
      const failure = await this.#attempt();
      if (!failure || performance.now() - startedAt > HEALTHY_MS) failures = 0;
      const last = once || signal?.aborted || (failure && !this.#mayPass(failure));
      const dueAt = this.#openedAt + Math.max(this.capture.intervalMs, MIN_INTERVAL_MS);
      const untilDueMs = Math.max(Math.ceil(dueAt - Date.now()), 0);
      const restartInMs = last ? undefined : failure ? backOffMs(++failures) : untilDueMs;
      const error = failure?.message;
      onEvent?.({ capture, type: "exited", error, restartInMs });
      if (restartInMs !== undefined) {
        await delay(Math.min(restartInMs, MAX_TIMER_MS), undefined, { signal }).catch(() => {});
      }
      if (!last && !signal?.aborted) continue;
      const bindings = this.tracker.activity;
      return { capture, ok: !failure && bindings.every((each) => !each.error), error, restarts, bindings };
    }
  }

  async release(): Promise<void> {
    const writer = this.#writer;
    this.#writer = undefined;
    await writer?.close();
  }

  #mayPass(failure: RuntimeError): boolean {
    // The lock may be that of our own lost connection, which the server has yet to notice.
    if (failure instanceof LockedError) return !this.#writer;
    // A config that has never worked is more likely wrong than unlucky, and retries could lock its account.
    return !(failure instanceof SetupError) && (this.tracker.hasRun || !(failure instanceof ConnectorError));
  }

  /** Runs the connector once, and records how that ended. */
  async #attempt(): Promise<RuntimeError | undefined> {
    let failure = await this.#catching(() => this.#session());
    if (failure) this.tracker.failed(failure.message);
    const writer = this.#writer;
    const unsaved = writer && (await this.#catching(() => this.tracker.save(writer)));
    failure ??= unsaved;
    if (failure instanceof StoreError || unsaved instanceof StoreError) await this.release();
    return failure;
  }

  async #catching(work: () => Promise<void>): Promise<RuntimeError | undefined> {
    try {
      await work();
      return undefined;
    } catch (error) {
      if (this.options.signal?.aborted && error === this.options.signal.reason) return undefined;
      if (error instanceof RuntimeError) return error;
      throw error;
    }
  }

  async #session(): Promise<void> {
    const { capture, tracker } = this;
    const { once = false, liveProgress, signal, answerTimeoutMs, onEvent } = this.options;
    const onLog = (log: LogRecord) => {
      tracker.log(log);
      onEvent?.({ capture: capture.name, type: "log", log });
    };
    this.#writer ??= await this.store.writer(capture.name);
    if (!this.#bindings) {
      const options = { signal, answerTimeoutMs, onLog };
      tracker.validation = await validate(capture, options, tracker.validation);
      this.#bindings = await apply(capture, tracker.validation, options);
    }
    const [writer, bindings] = [this.#writer, this.#bindings];
    await writer.attach(bindings);
    tracker.starting(bindings);
    this.#openedAt = Date.now();
    await runSession({
      ...{ capture, bindings, once, liveProgress, signal, answerTimeoutMs, onLog },
      state: await writer.state(),
      sink: writer,
      durable: true,
      onOpened() {
        tracker.opened();
        onEvent?.({ capture: capture.name, type: "opened" });
      },
      onProgress: (progress) => tracker.report(progress),
      settle: (committed) => tracker.settle(writer, committed),
    });
    if (signal?.aborted) return;
    await tracker.exited(writer, new Date(this.#openedAt).toISOString(), once);
    await tracker.settle(writer);
  }
}
