import { setMaxListeners } from "node:events";

interface ChildController {
  signal: AbortSignal;
  abort(reason: unknown): void;
  release(): void;
}

/**
 * A controller that also aborts with its parents, until `release`. `AbortSignal.any` would do, but on Node 20 a
 * long-lived parent keeps a trace of every signal made from it.
 */
export function childController(...parents: (AbortSignal | undefined)[]): ChildController {
  const controller = new AbortController();
  const live = parents.filter((parent) => parent !== undefined);
  const follow = () => controller.abort(live.find((parent) => parent.aborted)?.reason);
  for (const parent of live) {
    setMaxListeners(0, parent);
    parent.addEventListener("abort", follow);
    if (parent.aborted) follow();
  }
  return {
    signal: controller.signal,
    abort: (reason) => controller.abort(reason),
    release() {
      for (const parent of live) parent.removeEventListener("abort", follow);
    },
  };
}
