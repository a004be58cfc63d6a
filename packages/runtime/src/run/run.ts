import { setMaxListeners } from "node:events";
import type { Capture } from "../model.ts";
import type { RunSummary } from "../reports.ts";
import { compileCollection } from "../schema/collection.ts";
import type { Store } from "../store/store.ts";
import { type RunOptions, Supervisor } from "./supervisor.ts";

/**
 * Runs captures side by side into a store, until the signal aborts, or with `once` until they have caught up.
 * One capture's failure spares the rest, and shows in the summary. If a capture is locked or a collection is
 * refused, this throws before anything starts.
 */
export async function run(
  captures: readonly Capture[],
  store: Store,
  options: RunOptions = {},
): Promise<RunSummary> {
  const startedAt = performance.now();
  for (const { collection } of captures.flatMap(({ bindings }) => bindings)) compileCollection(collection);
  const stop = new AbortController();
  const forward = () => stop.abort();
  setMaxListeners(0, stop.signal);
  options.signal?.addEventListener("abort", forward);
  if (options.signal?.aborted) forward();
  const supervisors: Supervisor[] = [];
  try {
    for (const capture of captures) {
      supervisors.push(await Supervisor.lock(capture, store, { ...options, signal: stop.signal }));
    }
    const runs = supervisors.map((supervisor) => supervisor.run().finally(() => supervisor.release()));
    // Only a bug gets here. The other captures still end cleanly before it is reported.
    await Promise.allSettled(runs.map((each) => each.catch(forward)));
    const summaries = await Promise.all(runs);
    return {
      ok: summaries.every(({ ok }) => ok),
      stopped: stop.signal.aborted,
      elapsedMs: Math.round(performance.now() - startedAt),
      captures: summaries,
    };
  } finally {
    options.signal?.removeEventListener("abort", forward);
    for (const supervisor of supervisors) await supervisor.release();
  }
}
