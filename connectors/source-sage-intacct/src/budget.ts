import type { ConnectorContext, PollTiming } from "@weir/sdk";
import type { Config } from "./config.ts";

/** Until this many polls have shown what they cost, each is mostly assumed to be idle. */
const ASSUMED_POLLS = 20;
/** Kept back, since a poll that has begun is not stopped. */
const POLLS_IN_RESERVE = 2;

type Counter = "calls" | "polling_calls" | "polls";

/**
 * Counts a calendar month's calls, across restarts, and stretches polling evenly to keep them within the budget.
 * Every request counts, since Sage does not say whether logins, lookups and failures are billed.
 */
export class Budget {
  /** Bindings that poll together must get one answer, or they could no longer share the audit query. */
  #planned: { previous: number; stretch: number } | undefined;

  constructor(
    private readonly context: Pick<
      ConnectorContext<Config>,
      "config" | "bound" | "clock" | "memo" | "remark"
    >,
  ) {}

  count(backfill: boolean): void {
    this.#add("calls");
    if (!backfill) this.#add("polling_calls");
    this.#report();
  }

  nextPoll = ({ previous, intervalMs, resuming }: PollTiming): number => {
    if (this.#planned?.previous !== previous) this.#planned = { previous, stretch: this.#forecast().stretch };
    const { stretch } = this.#planned;
    if (!resuming) this.#add("polls");
    this.#report();
    if (stretch === 1) return resuming ? previous : previous + intervalMs;
    const renewal = Math.max(monthOf(previous).end, previous + intervalMs);
    return Math.min(previous + Math.ceil((intervalMs * stretch) / 1000) * 1000, renewal);
  };

  #forecast(): { stretch: number; projected: number } {
    const { config, bound, clock } = this.context;
    const budget = config.advanced.monthly_query_budget;
    const { start, end } = monthOf(clock.now());
    const leftMs = end - clock.now();
    const calls = this.#get("calls");
    // An idle poll makes one call for each binding, and one for the audit log.
    const callsPerBinding =
      (this.#get("polling_calls") + ASSUMED_POLLS * (bound.length + 1)) /
      (this.#get("polls") + ASSUMED_POLLS * bound.length);
    const wantedPerMs = bound.reduce((sum, { intervalMs }) => sum + callsPerBinding / intervalMs, 0);
    const spare = Math.max(budget - calls - POLLS_IN_RESERVE * callsPerBinding * bound.length, 0);
    const allowedPerMs = budget === 0 ? wantedPerMs : Math.min(spare / leftMs, budget / (end - start));
    const stretch = Math.max(wantedPerMs / allowedPerMs, 1);
    return { stretch, projected: calls + (wantedPerMs / stretch) * leftMs };
  }

  #report(): void {
    if (this.context.bound.length === 0) return;
    const budget = this.context.config.advanced.monthly_query_budget;
    const { stretch, projected } = this.#forecast();
    const limit = `the budget of ${grouped(budget)} (advanced.monthly_query_budget)`;
    const projection = `About ${grouped(roughly(projected))} Sage calls are projected this month`;
    let text = budget === 0 ? `${projection}.` : `${projection}, within ${limit}.`;
    if (stretch > 1)
      text = `${projection}. Polling is stretched to ${roughly(stretch)} times its interval to fit ${limit}.`;
    if (stretch === Number.POSITIVE_INFINITY)
      text = `Polling waits for next month, because ${limit} is spent.`;
    this.context.remark("budget", text);
  }

  #get(counter: Counter): number {
    const { memo } = this.context;
    const value = memo.get(counter);
    return memo.get("month") === this.#month && typeof value === "number" ? value : 0;
  }

  #add(counter: Counter): void {
    const { memo } = this.context;
    if (memo.get("month") !== this.#month) {
      for (const each of ["calls", "polling_calls", "polls"]) memo.set(each, 0);
      memo.set("month", this.#month);
    }
    memo.set(counter, this.#get(counter) + 1);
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
