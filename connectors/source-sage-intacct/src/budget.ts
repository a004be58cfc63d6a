import type { ConnectorContext, PollTiming } from "@weir/sdk";
import type { Config } from "./config.ts";

/** The cost of a poll is averaged over about this many, so that one large read does not stop polling for hours. */
const POLLS_AVERAGED = 8;
/** Kept back, since a poll that has begun is not stopped. */
const POLLS_IN_RESERVE = 2;

interface Pace {
  /** How many times longer than its interval the wait for the next poll is. */
  stretch: number;
  callsPerMs: number;
}

/**
 * Counts a calendar month's calls, across restarts, and stretches polling evenly to keep them within the budget.
 * Every request counts, since Sage does not say whether logins, lookups and failures are billed.
 */
export class Budget {
  /** Bindings that poll together must get one answer, or they could no longer share the audit query. */
  #plan: (Pace & { previous: number }) | undefined;

  constructor(
    private readonly context: Pick<
      ConnectorContext<Config>,
      "config" | "bound" | "clock" | "memo" | "remark"
    >,
  ) {}

  count(backfill: boolean): void {
    const { memo } = this.context;
    memo.set("calls", this.#calls + 1);
    memo.set("month", this.#month);
    if (!backfill) memo.set("calls_per_poll", this.#callsPerPoll + this.#weight);
    this.#report();
  }

  nextPoll = ({ previous, intervalMs, resuming }: PollTiming): number => {
    if (this.#plan?.previous !== previous) this.#plan = { previous, ...this.#pace() };
    const { stretch } = this.#plan;
    this.#report();
    if (!resuming) this.context.memo.set("calls_per_poll", this.#callsPerPoll * (1 - this.#weight));
    if (stretch === 1) return resuming ? previous : previous + intervalMs;
    const renewal = Math.max(monthOf(previous).end, previous + intervalMs);
    return Math.min(previous + Math.ceil((intervalMs * stretch) / 1000) * 1000, renewal);
  };

  #pace(): Pace {
    const { config, bound, clock } = this.context;
    const budget = config.advanced.monthly_query_budget;
    const { start, end } = monthOf(clock.now());
    const wantedPerMs = bound.reduce((sum, { intervalMs }) => sum + this.#callsPerPoll / intervalMs, 0);
    const spare = Math.max(budget - this.#calls - POLLS_IN_RESERVE * this.#callsPerPoll * bound.length, 0);
    const allowedPerMs = Math.min(spare / (end - clock.now()), budget / (end - start));
    const callsPerMs = budget === 0 ? wantedPerMs : Math.min(wantedPerMs, allowedPerMs);
    return { stretch: wantedPerMs / callsPerMs, callsPerMs };
  }

  #report(): void {
    if (!this.#plan) return;
    const { config, clock, remark } = this.context;
    const { stretch, callsPerMs } = this.#plan;
    const budget = config.advanced.monthly_query_budget;
    const unchecked = this.#calls + callsPerMs * (monthOf(clock.now()).end - clock.now());
    const projected = budget === 0 ? unchecked : Math.max(Math.min(unchecked, budget), this.#calls);
    const projection = `About ${grouped(roughly(projected))} Sage calls are projected this month`;
    const limit = `the budget of ${grouped(budget)} (advanced.monthly_query_budget)`;
    let text = `${projection}, within ${limit}.`;
    if (budget === 0) text = `${projection}.`;
    else if (callsPerMs === 0 || this.#calls >= budget)
      text = `${projection}. Polling waits for next month, because ${limit} is spent.`;
    else if (stretch > 1)
      text = `${projection}. Polling is stretched to ${roughly(stretch)} times its interval to fit ${limit}.`;
    remark("budget", text);
  }

  get #calls(): number {
    const { memo } = this.context;
    return (memo.get("month") === this.#month && Number(memo.get("calls"))) || 0;
  }

  /** A moving average for one binding. An idle poll makes one call, and has a share in the audit query. */
  get #callsPerPoll(): number {
    return Number(this.context.memo.get("calls_per_poll")) || 1 + 1 / this.#bindings;
  }

  /** How much of that average is the latest poll of one binding. */
  get #weight(): number {
    return 1 / (POLLS_AVERAGED * this.#bindings);
  }

  get #bindings(): number {
    return Math.max(this.context.bound.length, 1);
  }

  get #month(): string {
    return new Date(this.context.clock.now()).toISOString().slice(0, 7);
  }
}

function monthOf(time: number): { start: number; end: number } {
  const date = new Date(time);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return { start: Date.UTC(year, month), end: Date.UTC(year, month + 1) };
}

/** Two digits, so that the status does not change with every call. */
const roughly = (value: number) => Number(value.toPrecision(2));
const grouped = (value: number) => String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ",");
