import { type RunEvent, run } from "@weir/runtime";
import { blameUnknownStreams, type Prepared, prepareCaptures } from "../captures.ts";
import { canShowLive, LiveView } from "../display/live-view.ts";
import { LogView } from "../display/log-view.ts";
import { printJson, stdout } from "../display/output.ts";
import { describeRun } from "../display/summary.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import { interrupt } from "../interrupt.ts";
import type { ConnectorOptions, StoreOptions } from "../options.ts";
import { withStore } from "../store.ts";

type Options = ConnectorOptions & StoreOptions & { once?: boolean };

export async function runCommand(options: Options): Promise<ExitCode> {
  const prepared = await prepareCaptures(options);
  return withStore(options, { create: true }, async (store) => {
    const live = !options.json && canShowLive();
    const view = live ? new LiveView(options) : new LogView(options);
    const mistakes = new MistakeWatch(prepared, options);
    const summary = await run(
      prepared.map(({ capture }) => capture),
      store,
      {
        once: options.once,
        liveProgress: live,
        answerTimeoutMs: options.timeout && options.timeout * 1000,
        signal: AbortSignal.any([interrupt, mistakes.found]),
        onEvent(event) {
          view.show(event);
          mistakes.see(event);
        },
      },
    ).finally(() => view.close());
    await mistakes.throwIfAny();

    if (options.json) printJson({ ...summary, store: store.label });
    else stdout.line(describeRun(summary, store.label, await store.collections()).join("\n"));
    if (!summary.ok) return EXIT.failed;
    return options.once && summary.stopped ? EXIT.interrupted : EXIT.ok;
  });
}

/** Ends a run whose first start fails over an unknown stream, since no restart could mend that. */
class MistakeWatch {
  readonly #stop = new AbortController();
  readonly found = this.#stop.signal;
  readonly #unproven: Map<string, Prepared>;
  readonly #inquiries: Promise<void>[] = [];

  constructor(
    prepared: Prepared[],
    private readonly options: Options,
  ) {
    this.#unproven = new Map(prepared.map((each) => [each.entry.name, each]));
  }

  see(event: RunEvent): void {
    const prepared = this.#unproven.get(event.capture);
    if (!prepared || (event.type !== "opened" && event.type !== "exited")) return;
    this.#unproven.delete(event.capture);
    if (event.type === "opened" || !event.error) return;
    const inquiry = blameUnknownStreams(prepared, event.error, this.options);
    this.#inquiries.push(inquiry.catch((error) => this.#stop.abort(error)));
  }

  async throwIfAny(): Promise<void> {
    await Promise.all(this.#inquiries);
    this.found.throwIfAborted();
  }
}
