import type { Transport } from "@weir/sdk";
import { type Handlers, respond } from "./handlers.ts";

/** A lost connection, as Node reports it. */
export function connectionReset(): Error {
  return Object.assign(new Error("read ECONNRESET"), { code: "ECONNRESET" });
}

/**
 * A transport that calls msw handlers directly and opens no socket. A handler that throws gives a 500, and its
 * error goes to `onError`.
 */
export function handlerTransport(
  handlers: Handlers,
  onError: (error: unknown) => void = console.error,
): Transport {
  return async ({ url, method, headers, body, signal }) => {
    signal.throwIfAborted();
    const request = new Request(url, { method, headers, body });
    const response = await unlessAborted(respond(handlers, request, onError), signal);
    if (response.type === "error") throw connectionReset();
    const { status } = response;
    return { status, headers: Object.fromEntries(response.headers), body: chunksOf(response, signal) };
  };
}

async function* chunksOf({ body }: Response, signal: AbortSignal): AsyncGenerator<Uint8Array> {
  const reader = body?.getReader();
  while (reader) {
    const next = reader.read().catch(() => Promise.reject(connectionReset()));
    const { done, value } = await unlessAborted(next, signal);
    if (done) return;
    yield value;
  }
}

function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).then(() => signal.removeEventListener("abort", abort));
  });
}
