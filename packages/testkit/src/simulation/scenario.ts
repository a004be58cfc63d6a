import { Random } from "../random.ts";

const NETWORK_FAULTS = ["throttle", "server error", "reset", "cut body", "hang"] as const;

export type Action =
  | { kind: "mutate"; name: string; times: number; delayMs: number }
  | { kind: "fault"; name: string }
  | { kind: "outage"; name: string; forMs: number }
  | { kind: (typeof NETWORK_FAULTS)[number]; times: number }
  | { kind: "stale read"; times: number; staleMs: number }
  | { kind: "skew"; skewMs: number }
  | { kind: "kill" | "stop"; forMs: number };

/**
 * A point in the connector's work. "response" lies between the source's answer and its delivery, and "checkpoint"
 * between documents and the checkpoint that would commit them.
 */
export type Trigger = "request" | "response" | "line" | "checkpoint";

export type Step = Action & {
  /** Counted from when the connector first starts, leaving out most of any long downtime. */
  atMs: number;
  /** Waits from then for a trigger, letting `skip` of them go by. */
  on?: Trigger;
  skip: number;
  /** Each step has draws of its own, so that removing one does not change the others. */
  seed: number;
};

/** Everything that decides a trial. */
export interface Scenario {
  seed: number;
  switches: Readonly<Record<string, unknown>>;
  /** The connector is run as by `weir run --once`, every interval. */
  once: boolean;
  maxLatencyMs: number;
  steps: readonly Step[];
}

/** What steps may be made of. */
export interface Palette {
  mutations: string[];
  faults: string[];
  outages: string[];
  intervalMs: number;
  maxLagMs: number;
  maxSkewMs: number;
}

const POLLS = 10;
const DAY_MS = 86_400_000;

type Moment = Pick<Step, "atMs" | "on" | "skip">;

/** Each seed uses only some kinds of step. All at once, faults would mask each other, and edits would heal losses. */
export function planSteps(seed: number, palette: Palette): Step[] {
  const planner = new Planner(new Random(seed), palette);
  return [...planner.mutations(), ...planner.mishaps()].sort((a, b) => a.atMs - b.atMs);
}

class Planner {
  readonly #maxDelayMs: number;
  readonly #maxStaleMs: number;
  #beenAway = false;

  constructor(
    private readonly random: Random,
    private readonly palette: Palette,
  ) {
    const maxLagMs = random.chance(0.75) ? palette.maxLagMs : 0;
    this.#maxDelayMs = Math.floor(maxLagMs * random.pick([0, 0.5, 1]));
    this.#maxStaleMs = maxLagMs - this.#maxDelayMs;
  }

  *mutations(): Generator<Step> {
    const { random } = this;
    const all = this.palette.mutations;
    const some = all.filter(() => random.chance(0.7));
    const mutate = (moment: Moment, names: string[], burst = random.int(2, 7)): Step[] => {
      const name = random.pick(names.length > 0 ? names : all);
      const times = random.chance(0.35) ? burst : 1;
      const delayMs = random.chance(0.4) ? this.#upTo(this.#maxDelayMs) : 0;
      return name ? [this.#step(moment, { kind: "mutate", name, times, delayMs })] : [];
    };
    for (let count = random.int(0, 6); count > 0; count--) {
      yield* mutate({ atMs: -random.int(1, this.palette.intervalMs), skip: 0 }, all);
    }
    // A source that changes under every page of one read, most often the first.
    if (random.chance(0.5)) {
      const atMs = random.chance(0.6) ? 0 : this.#moment(["response"]).atMs;
      for (let skip = random.int(3, 12); skip >= 0; skip--) {
        yield* mutate({ atMs, on: "response", skip }, some, 1);
      }
    }
    for (let count = random.int(1, random.pick([4, 16])); count > 0; count--) {
      const moment = this.#moment([undefined, "request", "response"]);
      // Steps at one moment share a tick, on one side of a request or on both.
      do yield* mutate({ ...moment, on: moment.on && random.pick(["request", "response"]) }, some);
      while (random.chance(0.4));
    }
  }

  *mishaps(): Generator<Step> {
    const { random, palette } = this;
    const [anyTime, onRequest] = [[undefined, "request", "response"], ["request"]] as const;
    const kinds: (() => Step)[] = [
      ...NETWORK_FAULTS.map((kind) => () => this.#at(onRequest, { kind, times: this.#streak() })),
      ...palette.faults.map((name) => () => this.#at(anyTime, { kind: "fault", name })),
      ...palette.outages.map(
        (name) => () =>
          this.#at(anyTime, { kind: "outage", name, forMs: this.#upTo(3 * palette.intervalMs) }),
      ),
      () => this.#at([...anyTime, "line", "checkpoint"], { kind: "kill", forMs: this.#downtime() }),
      () => this.#at(["line", "checkpoint"], { kind: "kill", forMs: this.#downtime() }),
      () => this.#at([...anyTime, "line"], { kind: "stop", forMs: this.#downtime() }),
    ];
    const skew = () =>
      this.#at(anyTime, { kind: "skew", skewMs: random.pick([1, -1]) * this.#upTo(palette.maxSkewMs) });
    const stale = () =>
      this.#at(onRequest, {
        kind: "stale read",
        times: this.#streak(),
        staleMs: this.#upTo(this.#maxStaleMs),
      });
    if (palette.maxSkewMs > 0) kinds.push(skew);

    const share = random.pick([0.15, 0.35, 0.7]);
    const chosen = kinds.filter(() => random.chance(share));
    if (this.#maxStaleMs > 0) chosen.push(stale, stale);
    for (const make of chosen) for (let count = random.int(1, 3); count > 0; count--) yield make();
  }

  #at(triggers: readonly (Trigger | undefined)[], action: Action): Step {
    return this.#step(this.#moment(triggers), action);
  }

  #step(moment: Moment, action: Action): Step {
    return { ...moment, ...action, seed: this.random.seed() };
  }

  /** The first read is short, and much can go wrong in it, so it gets more than its share. */
  #moment(triggers: readonly (Trigger | undefined)[]): Moment {
    const { random } = this;
    const on = random.pick(triggers);
    const atMs = random.chance(0.25) ? 0 : random.int(0, POLLS * this.palette.intervalMs);
    return { atMs, on, skip: on ? random.int(0, random.pick([2, 6, 20])) : 0 };
  }

  /** Sometimes long enough to use up a client's retries. */
  #streak(): number {
    return this.random.chance(0.3) ? this.random.int(2, 14) : 1;
  }

  #downtime(): number {
    if (this.#beenAway || !this.random.chance(0.1)) return this.#upTo(this.palette.intervalMs);
    this.#beenAway = true;
    return this.random.int(DAY_MS, 20 * DAY_MS);
  }

  /** Favours both ends of the range. */
  #upTo(max: number): number {
    return this.random.pick([this.random.int(0, max), this.random.int(0, Math.min(max, 2_000)), max]);
  }
}
