import {
  applyMergePatch,
  type DiscoveredBinding,
  isJsonObject,
  type JsonObject,
  type LogLevel,
  parseJson,
  type Response,
  type Spec,
  stringifyJson,
} from "@weir/protocol";
import type { Connector, Transport } from "@weir/sdk";
import { type Duration, VirtualClock } from "../clock.ts";
import type { Handlers } from "../network/handlers.ts";
import { recording } from "../network/recorder.ts";
import { handlerTransport } from "../network/transport.ts";
import { Random } from "../random.ts";
import { type BindingOptions, type BoundStream, bindStreams, streamName } from "./bindings.ts";
import { reduceDocuments } from "./documents.ts";
import { ConnectorProcess } from "./process.ts";
import { eventOf, Run, type RunEvent } from "./run.ts";

export interface HarnessOptions {
  config?: unknown;
  /** The API. An error thrown by a handler fails the test. */
  handlers?: Handlers;
  /** Replaces `handlers`. */
  transport?: Transport;
  /** Share it with a simulator that tells the time. */
  clock?: VirtualClock;
  /** By default, every stream that is discovered as enabled. */
  bindings?: readonly (string | BindingOptions)[];
  /** The saved state to start from. */
  state?: JsonObject;
  /** How long each request takes. Default: 0. Tasks take turns by time, so only slow requests interleave them. */
  latencyMs?: number;
  /** Seeds the connector's jitter. */
  seed?: number;
  /** Default: "info". */
  logLevel?: LogLevel;
}

export interface RunOptions {
  /**
   * Sees each event as it is about to happen. Once it returns true the connector is killed: that event never
   * happens, and documents with no checkpoint after them are not committed.
   */
  killAt?(event: RunEvent, run: Run): boolean;
}

/** A connector that is running. It makes progress only while the clock is advanced or one of these is awaited. */
export interface LiveRun {
  /** What it has done so far. */
  run: Run;
  /** Sends SIGTERM, and waits for the exit. */
  stop(): Promise<Run>;
  kill(): Promise<Run>;
  /** Closes stdin, and waits for the exit. */
  endInput(): Promise<Run>;
  /** Waits for it to exit by itself. */
  exited(): Promise<Run>;
}

/**
 * Plays the runtime to a connector, in this process and on a virtual clock. Each run resumes from what earlier
 * runs committed. Between runs, a test may change `config`, `bindings` and `state`.
 */
export class Harness {
  readonly clock: VirtualClock;
  config: unknown;
  bindings: HarnessOptions["bindings"];
  /** The latest exchange with the connector, of any kind. */
  last = new Run();
  #state: JsonObject;
  readonly #random: Random;
  readonly #discovered = new Map<string, DiscoveredBinding>();
  readonly #committed: { stream: string; doc: JsonObject }[] = [];

  constructor(
    private readonly connector: Connector,
    private readonly options: HarnessOptions,
  ) {
    this.clock = options.clock ?? new VirtualClock();
    this.config = options.config ?? {};
    this.bindings = options.bindings;
    this.#state = copyOf(options.state ?? {});
    this.#random = new Random(options.seed ?? 0);
  }

  /** The committed state, as a copy that later commits leave alone. To change it, assign a new one. */
  get state(): JsonObject {
    return copyOf(this.#state);
  }

  set state(state: JsonObject) {
    this.#state = copyOf(state);
  }

  async spec(): Promise<Spec> {
    return (await this.#ask("spec", {})).spec;
  }

  /** Like `spec` and `validate`, it rejects with the connector's own message if the connector refuses. */
  async discover(): Promise<DiscoveredBinding[]> {
    const { bindings = [] } = (await this.#ask("discovered", { config: this.config }, "discover")).discovered;
    for (const binding of bindings) this.#discovered.set(streamName(binding), binding);
    return bindings;
  }

  async validate(): Promise<{ resourcePath: string[] }[]> {
    const capture = { config: this.config, bindings: await this.#bind() };
    return (await this.#ask("validated", capture, "validate")).validated.bindings ?? [];
  }

  /** Polls now, catches up and exits, as under `weir run --once`. A failure shows in `exitCode`. */
  async runOnce(options: RunOptions = {}): Promise<Run> {
    return (await this.start({ ...options, once: true })).exited();
  }

  /** Runs for this much virtual time and then stops. After its daily exit, the connector is started again. */
  async runFor(duration: Duration, options: RunOptions = {}): Promise<Run> {
    const bindings = await this.#bind();
    const run = new Run();
    let over = false;
    let current = this.#open(bindings, run, options);
    const supervised = (async () => {
      for (let openedAt = this.clock.now(); ; openedAt = this.clock.now()) {
        const { exitCode } = await current.finished;
        // One that has nothing to do exits at once, and restarting it would keep the clock from moving.
        if (exitCode !== 0 || over || this.clock.now() === openedAt) return;
        current = this.#open(bindings, run, options);
      }
    })();
    await this.clock.advance(duration);
    over = true;
    current.process.stop();
    await this.clock.run(supervised);
    return run;
  }

  /** Starts a run, for tests that change the source while it lasts. Drive it with `clock.advance`. */
  async start(options: RunOptions & { once?: boolean } = {}): Promise<LiveRun> {
    const bindings = await this.#bind();
    const run = new Run();
    const { process, finished } = this.#open(bindings, run, options);
    const after = (action?: "stop" | "kill" | "endInput") => () => {
      if (action) process[action]();
      return this.clock.run(finished);
    };
    return { run, stop: after("stop"), kill: after("kill"), endInput: after("endInput"), exited: after() };
  }

  /** Every document that has been committed for a stream, in order, tombstones included. */
  documents(stream: string): JsonObject[] {
    return this.#committed.filter((each) => each.stream === stream).map((each) => each.doc);
  }

  /** What a destination would hold: the latest version of each row that is not deleted, in key order. */
  copy(stream: string): JsonObject[] {
    const docs = this.documents(stream);
    const key = this.#bound(stream)?.collection?.key;
    if (!key && docs.length > 0)
      throw new Error(
        `Discovery did not list "${stream}", so its key is unknown. Give its binding a \`key\`.`,
      );
    return reduceDocuments(docs, key ?? []);
  }

  /** The part of `state` that belongs to a stream's binding. */
  stateOf(stream: string): JsonObject | undefined {
    const { bindingStateV1: all } = this.state;
    const own = isJsonObject(all) ? all[this.#bound(stream)?.stateKey ?? stream] : undefined;
    return isJsonObject(own) ? own : undefined;
  }

  #bound(stream: string): BoundStream | undefined {
    return [...bindStreams(this.bindings, this.#discovered), ...bindStreams([stream], this.#discovered)].find(
      (binding) => binding.name === stream,
    );
  }

  /** Discovers only when a key is lacking. Its requests are no part of the run that follows. */
  async #bind(): Promise<BoundStream[]> {
    const known = bindStreams(this.bindings, this.#discovered);
    if (!this.bindings && known.length === 0) await this.discover();
    // A failure that stops discovery will show in the run too, which is where a test looks for it.
    else if (known.some((binding) => !binding.collection)) await this.discover().catch(() => {});
    return bindStreams(this.bindings, this.#discovered);
  }

  async #ask<Answer extends string>(answer: Answer, body: object, question: string = answer) {
    const run = new Run();
    const { process, finished } = this.#launch({ [question]: body }, run, { streams: [] });
    process.endInput();
    const { exitCode, lines } = await this.clock.run(finished);
    if (exitCode !== 0) throw new Error(run.messages("error").at(-1));
    return parseJson(String(lines[0])) as Extract<Response, Record<Answer, unknown>>;
  }

  #open(bindings: BoundStream[], run: Run, options: RunOptions & { once?: boolean }) {
    const request = { open: { capture: { config: this.config, bindings }, state: this.#state } };
    return this.#launch(request, run, { ...options, streams: bindings.map((binding) => binding.name) });
  }

  #launch(request: object, run: Run, options: RunOptions & { once?: boolean; streams: string[] }) {
    const { clock } = this;
    const { handlers = [], latencyMs = 0, logLevel = "info" } = this.options;
    const { killAt, once = false, streams } = options;
    const handlerErrors: unknown[] = [];
    const network =
      this.options.transport ?? handlerTransport(handlers, (error) => handlerErrors.push(error));
    const pending: { stream: string; doc: JsonObject }[] = [];
    const happens = (event: RunEvent | undefined): boolean => {
      if (event && killAt?.(event, run)) process.kill();
      if (!event || !process.alive) return process.alive;
      run.events.push(event);
      if (event.type === "document") pending.push(event);
      if (event.type === "checkpoint") this.#commit(pending.splice(0), event.patch);
      return true;
    };
    const delayed: Transport = async (outgoing) => {
      if (!process.alive) throw new Error("The connector was killed.");
      if (latencyMs > 0) await clock.sleep(latencyMs, outgoing.signal);
      return network(outgoing);
    };
    const process: ConnectorProcess = new ConnectorProcess(this.connector, request, {
      ...{ clock, once, logLevel, random: this.#random.next },
      transport: recording(delayed, clock, (recorded) => happens({ type: "request", request: recorded })),
      onLine: (line) => happens(eventOf(parseJson(line) as Response, streams)) && run.lines.push(line),
      onLog: (line) => happens({ type: "log", log: JSON.parse(line) }),
    });
    this.last = run;
    run.exitCode = undefined;
    const finished = process.exited.then((exitCode) => {
      if (handlerErrors.length > 0) throw handlerErrors[0];
      return Object.assign(run, { exitCode });
    });
    return { process, finished };
  }

  #commit(docs: { stream: string; doc: JsonObject }[], patch: JsonObject): void {
    for (const doc of docs) this.#committed.push(doc);
    applyMergePatch(this.#state, patch);
  }
}

function copyOf(state: JsonObject): JsonObject {
  return parseJson(stringifyJson(state)) as JsonObject;
}

/** Sets a connector up for a test. See {@link Harness}. */
export function harness(connector: Connector, options: HarnessOptions = {}): Harness {
  return new Harness(connector, options);
}
