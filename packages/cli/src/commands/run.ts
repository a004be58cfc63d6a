import { run } from "@weir/runtime";
import { prepareCaptures } from "../captures.ts";
import { canShowLive, LiveView } from "../display/live-view.ts";
import { LogView } from "../display/log-view.ts";
import { printJson, stdout } from "../display/output.ts";
import { describeRun } from "../display/summary.ts";
import { EXIT, type ExitCode } from "../exit.ts";
import { interrupt } from "../interrupt.ts";
import type { ConnectorOptions, StoreOptions } from "../options.ts";
import { withStore } from "../store.ts";
import { StreamWatch } from "../unknown-streams.ts";

type Options = ConnectorOptions & StoreOptions & { once?: boolean };

export async function runCommand(options: Options): Promise<ExitCode> {
  const prepared = await prepareCaptures(options);
  return withStore(options, { create: true }, async (store) => {
    const live = !options.json && canShowLive();
    const view = live ? new LiveView(options) : new LogView(options);
    const watch = new StreamWatch(prepared, options, (event) => view.show(event));
    const summary = await run(
      prepared.map(({ capture }) => capture),
      store,
      {
        once: options.once,
        liveProgress: live,
        answerTimeoutMs: options.timeout && options.timeout * 1000,
        signal: AbortSignal.any([interrupt, watch.stop]),
        onEvent(event) {
          view.show(event);
          watch.see(event);
        },
      },
    ).finally(() => view.close());
    await watch.finish();

    if (options.json) printJson({ ...summary, store: store.label });
    else stdout.line(describeRun(summary, store.label, await store.collections()).join("\n"));
    if (!summary.ok) return EXIT.failed;
    return options.once && summary.stopped ? EXIT.interrupted : EXIT.ok;
  });
}
