import { setTimeout } from "node:timers/promises";
import type { Clock } from "@weir/sdk";
import { http, type RequestHandler } from "msw";
import type { Call } from "./api/envelope.ts";
import type { Fault } from "./api/faults.ts";
import { Gateway, noUsage } from "./api/gateway.ts";
import { Sessions } from "./api/sessions.ts";
import { Company } from "./company/company.ts";
import { type Document, expectedDocuments } from "./documents.ts";
import type { Quirks } from "./quirks.ts";

export { type Fault, PASSING_FAULTS } from "./api/faults.ts";
export { CREDENTIALS } from "./api/sessions.ts";
export { QUIRKS, type Quirks } from "./quirks.ts";
export type { Call, Document };

const PATH = "/ia/xml/xmlgw.phtml";
const REAL_CLOCK: Clock = {
  now: Date.now,
  sleep: (ms, signal) => setTimeout(ms, undefined, { signal, ref: false }),
};

interface PlannedFault {
  fault: Fault;
  times: number;
  when(call: Call): boolean;
}

/** A small Sage Intacct: one company's books, served by msw handlers. */
export class SageSimulator extends Company {
  readonly sessions = new Sessions(this);
  readonly handlers: RequestHandler[];
  usage = noUsage();
  /** Sees each call before it runs. It may change the books, and may return a fault to answer with. */
  onCall: (call: Call) => Fault | undefined = () => undefined;
  #planned: PlannedFault[] = [];

  constructor({ clock = REAL_CLOCK, quirks }: { clock?: Clock; quirks?: Partial<Quirks> } = {}) {
    super(clock, quirks);
    const gateway = new Gateway({
      company: this,
      sessions: this.sessions,
      usage: () => this.usage,
      faultFor: (call) => this.onCall(call) ?? this.#nextFault(call),
    });
    this.handlers = [http.all(/\/ia\/xml\/xmlgw\.phtml$/, ({ request }) => gateway.handle(request))];
  }

  /** A connector config that signs in to this company, served at `origin`. */
  config(origin = "https://sage.example", advanced: Record<string, unknown> = {}) {
    return {
      ...this.sessions.credentials,
      advanced: { endpoint_url: new URL(PATH, origin).href, ...advanced },
    };
  }

  documents(object: string): Document[] {
    return expectedDocuments(this, object);
  }

  /** Answers the next call, or the next few for which `when` holds, with a fault. */
  fail(fault: Fault, { times = 1, when = () => true }: Partial<Omit<PlannedFault, "fault">> = {}): void {
    this.#planned.push({ fault, times, when });
  }

  clearFaults(): void {
    this.#planned = [];
  }

  resetUsage(): void {
    this.usage = noUsage();
  }

  /** Starts a list that every later call is added to. It takes the place of `onCall`. */
  recordCalls(): Call[] {
    const calls: Call[] = [];
    this.onCall = (call) => void calls.push(call);
    return calls;
  }

  #nextFault(call: Call): Fault | undefined {
    const planned = this.#planned.find(({ times, when }) => times > 0 && when(call));
    if (planned) planned.times--;
    return planned?.fault;
  }
}
