import { type JsonObject, stringifyJson } from "@weir/protocol";
import { toMs } from "../clock.ts";
import { Random } from "../random.ts";
import { describeAction } from "./describe.ts";
import { History } from "./history.ts";
import type { Journal } from "./journal.ts";
import type { Scenario, Step, Trigger } from "./scenario.ts";
import { findLeak } from "./secrets.ts";
import type { Stage } from "./stage.ts";
import { Supervisor } from "./supervisor.ts";
import { Wire } from "./wire.ts";

const STATE_BYTES_PER_BINDING = 4_096;
const STATE_BYTES_PER_KEY = 512;
/** State that grows through this many idle checks in a row is taken to grow for ever. */
const MAX_GROWING_CHECKS = 12;

export interface Outcome {
  journal: Journal;
  startAt: number;
  /** The steps that came to pass. */
  performed: Step[];
  requests: number;
  virtualMs: number;
}

export interface Played {
  scenario: Scenario;
  outcome: Outcome;
}

/** Plays a scenario on a fresh stage, and judges it. */
export async function runTrial(stage: Stage, scenario: Scenario): Promise<Outcome> {
  return stage.clock.run(new Trial(stage, scenario, await stage.discover()).play());
}

class Trial {
  readonly #histories: History[];
  readonly #wire: Wire;
  readonly #supervisor: Supervisor;
  readonly #secrets: Set<string>;
  readonly #performed: Step[] = [];
  /** Steps whose time has come, with how many triggers each has still to let by. */
  readonly #armed = new Map<Step, number>();
  readonly #over = new AbortController();
  #endOutage: (() => void) | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly scenario: Scenario,
    private readonly capture: Awaited<ReturnType<Stage["discover"]>>,
  ) {
    const { simulation, source, clock, lag, journal } = stage;
    const { connector, view = withoutMeta } = simulation;
    const { bindings, secrets } = capture;
    const { intervalMs } = stage.palette;
    const shared = { clock, lag, journal, scenario, reach: (trigger: Trigger) => this.#reach(trigger) };
    this.#secrets = new Set(secrets);
    this.#histories = bindings.map(
      ({ name: stream, collection: { key } }) =>
        new History({ stream, key, view, now: clock.now, lag, journal, commitSlackMs: intervalMs }),
    );
    this.#wire = new Wire({ ...shared, source: stage.transport });
    this.#supervisor = new Supervisor({
      ...{ ...shared, connector, config: source.config, bindings, intervalMs },
      transport: this.#wire.transport,
      onCommitted: (binding, doc, deleted) => this.#histories[binding]?.committed(doc, deleted),
    });
    journal.signal.addEventListener("abort", () => this.#over.abort());
  }

  async play(): Promise<Outcome> {
    const { clock, journal, startAt } = this.stage;
    try {
      this.#observe();
      await this.#disturb();
      await this.#settle();
    } catch (error) {
      if (!journal.violation) journal.crashed(error);
    }
    this.#over.abort();
    const output = [...this.capture.output, ...this.#supervisor.output];
    const leak = findLeak(output, [...this.#secrets, ...this.#wire.credentials]);
    if (leak) journal.fail("no secret gets out", leak);
    const { requests } = this.#wire;
    return { journal, startAt, performed: this.#performed, requests, virtualMs: clock.now() - startAt };
  }

  #sleep(ms: number): Promise<void> {
    return this.stage.clock.sleep(ms, this.#over.signal);
  }

  async #disturb(): Promise<void> {
    const { clock, startAt, palette } = this.stage;
    // A millisecond on, so that steps at zero are armed for the very first request.
    this.#sleep(startAt + 1 - clock.now())
      .then(() => this.#supervisor.supervise(this.#over.signal))
      .catch((error) => this.#over.signal.aborted || this.stage.journal.crashed(error));
    let endAt = startAt;
    for (const step of this.scenario.steps) {
      await this.#sleep(startAt + step.atMs - clock.now());
      if (step.on) this.#armed.set(step, step.skip);
      else this.#perform(step);
      endAt = Math.max(endAt, clock.now() + ("forMs" in step ? step.forMs : 0));
    }
    await this.#sleep(endAt + 2 * palette.intervalMs - clock.now());
    this.#armed.clear();
    this.#wire.heal();
    this.#endOutage?.();
    this.stage.journal.note("step", "the source goes quiet");
  }

  /** The copy must come to match, then still match two polls later, with state that has stopped growing. */
  async #settle(): Promise<void> {
    const { clock, journal, palette, simulation } = this.stage;
    const deadline = Math.max(clock.now(), this.#supervisor.downUntil) + toMs(simulation.settle ?? "P3D");
    let matchedWithBytes: number | undefined;
    for (let growing = 0; ; await this.#sleep(2 * palette.intervalMs)) {
      const [first, ...others] = this.#differences();
      const bytes = this.#stateBytes();
      if (first && clock.now() >= deadline) {
        const more = others.length > 0 ? ` Other rows that differ: ${others.length}.` : "";
        return journal.fail("the copy equals the source", first.detail + more, first.row);
      }
      if (!first && matchedWithBytes !== undefined && bytes <= matchedWithBytes) return;
      growing = first ? 0 : growing + 1;
      matchedWithBytes = first ? undefined : bytes;
      if (growing > MAX_GROWING_CHECKS)
        return journal.fail(
          "state stays bounded",
          `State keeps growing while the source is quiet: ${bytes} bytes.`,
        );
    }
  }

  #differences() {
    this.#observe();
    return this.capture.bindings.flatMap(
      ({ name }, index) => this.#histories[index]?.differences(this.#supervisor.store.documents(name)) ?? [],
    );
  }

  #stateBytes(): number {
    const bytes = stringifyJson(this.#supervisor.store.state).length;
    const keys = this.#histories.reduce((sum, history) => sum + history.size, 0);
    if (bytes > STATE_BYTES_PER_BINDING * this.#histories.length + STATE_BYTES_PER_KEY * keys)
      this.stage.journal.fail("state stays bounded", `State takes ${bytes} bytes for ${keys} keys.`);
    return bytes;
  }

  #reach(trigger: Trigger): void {
    for (const [step, skip] of this.#armed) {
      if (step.on !== trigger) continue;
      if (skip > 0) {
        this.#armed.set(step, skip - 1);
      } else {
        this.#armed.delete(step);
        this.#perform(step);
      }
    }
  }

  #perform(step: Step): void {
    const { journal } = this.stage;
    if (step.kind === "outage" && this.#endOutage) return;
    this.#performed.push(step);
    journal.note("step", describeAction(step));
    try {
      this.#act(step, new Random(step.seed));
    } catch (error) {
      journal.crashed(error);
    }
  }

  #act(step: Step, random: Random): void {
    const { source, lag } = this.stage;
    switch (step.kind) {
      case "mutate":
        lag.delayMs = step.delayMs;
        for (let count = 0; count < step.times; count++) source.mutations[step.name]?.(random);
        break;
      case "fault":
        // Tokens are noted first, since the fault may make the simulator forget them.
        this.#observe();
        source.faults?.[step.name]?.(random);
        break;
      case "outage":
        this.#beginOutage(step, random);
        break;
      case "skew":
        this.#supervisor.skewMs = step.skewMs;
        return;
      case "kill":
      case "stop":
        this.#supervisor.end(step.kind, step.forMs);
        return;
      default:
        this.#wire.inject(step);
        return;
    }
    this.#observe();
    lag.delayMs = 0;
    lag.takenDelayMs = 0;
  }

  #beginOutage({ name, forMs }: Extract<Step, { kind: "outage" }>, random: Random): void {
    const { source, journal } = this.stage;
    const undo = source.outages?.[name]?.(random);
    const end = () => {
      if (this.#endOutage !== end) return;
      this.#endOutage = undefined;
      journal.note("step", `${name} ends`);
      undo?.();
      this.#observe();
    };
    this.#endOutage = end;
    this.#sleep(forMs)
      .then(end, () => {})
      .catch(journal.crashed);
  }

  #observe(): void {
    const { source } = this.stage;
    const truth = source.truth();
    for (const [index, { name }] of this.capture.bindings.entries()) {
      const rows = truth[name];
      if (!rows) throw new Error(`The simulation binds "${name}", but its truth() has no such stream.`);
      this.#histories[index]?.observe(rows);
    }
    for (const secret of source.secrets?.() ?? []) this.#secrets.add(secret);
  }
}

function withoutMeta({ _meta, ...doc }: JsonObject): JsonObject {
  return doc;
}
