import { ConnectorError, discover, type RunEvent, RuntimeError } from "@weir/runtime";
import { CatalogError, formatProblem, type Problem, streamName, unknownStreams } from "@weir/runtime/catalog";
import { callOptions, type Prepared } from "./captures.ts";
import { interrupt } from "./interrupt.ts";
import type { ConnectorOptions } from "./options.ts";

const DENIAL = /\b(no|not|cannot|unknown|invalid)\b/i;
const asWords = (text: string) => ` ${text.replace(/["'`:,.]/g, " ")} `;

/**
 * If a connector's refusal may be about a misspelt stream, asks it for its streams, and gives the line of each
 * binding that matches none. Other refusals are left alone: repeating a wrong password could lock the account.
 */
export async function findUnknownStreams(
  { entry, spec, capture }: Prepared,
  refusal: string,
  options: ConnectorOptions,
): Promise<Problem[]> {
  const named = capture.bindings.some(({ resource }) =>
    asWords(refusal).includes(asWords(streamName(spec, resource))),
  );
  if (!named || !DENIAL.test(refusal)) return [];
  try {
    const offered = await discover(capture.endpoint, {
      ...callOptions(entry.name, options),
      onLog: undefined,
    });
    return unknownStreams(entry, spec, offered);
  } catch (error) {
    if (error instanceof RuntimeError) return [];
    throw error;
  }
}

/** Does `work`, and if the connector refuses over an unknown stream, says which line is at fault. */
export async function explaining<Result>(
  prepared: Prepared,
  options: ConnectorOptions,
  work: () => Promise<Result>,
) {
  try {
    return await work();
  } catch (error) {
    const problems =
      error instanceof ConnectorError ? await findUnknownStreams(prepared, error.message, options) : [];
    throw problems.length > 0 ? new CatalogError(problems) : error;
  }
}

/**
 * Watches the first start of each capture for unknown streams. If they keep it from opening, no restart could
 * help, so the run is stopped. If it opens without them, their lines are logged once it has.
 */
export class StreamWatch {
  readonly #stop = new AbortController();
  readonly stop = this.#stop.signal;
  readonly #starting: Map<string, { prepared: Prepared; unavailable: string }>;
  readonly #inquiries: Promise<void>[] = [];

  constructor(
    captures: Prepared[],
    private readonly options: ConnectorOptions,
    private readonly show: (event: RunEvent) => void,
  ) {
    this.#starting = new Map(
      captures.map((prepared) => [prepared.entry.name, { prepared, unavailable: "" }]),
    );
  }

  see(event: RunEvent): void {
    const { capture } = event;
    const start = this.#starting.get(capture);
    if (!start || event.type === "progress") return;
    if (event.type === "log") {
      if (event.log.fields?.unavailable) start.unavailable += ` ${event.log.message}`;
      return;
    }
    this.#starting.delete(capture);
    const refusal = event.type === "exited" ? (event.error ?? "") : start.unavailable;
    const inquiry = findUnknownStreams(start.prepared, refusal, this.options).then((problems) => {
      if (event.type === "exited" && problems.length > 0) throw new CatalogError(problems);
      for (const problem of problems)
        this.show({ capture, type: "log", log: { level: "error", message: formatProblem(problem) } });
    });
    this.#inquiries.push(inquiry.catch((error) => this.#stop.abort(error)));
  }

  /** Waits for the inquiries, and throws the mistake that stopped the run, if one did. */
  async finish(): Promise<void> {
    await Promise.all(this.#inquiries);
    if (this.stop.reason !== interrupt.reason) this.stop.throwIfAborted();
  }
}
