import { messageOf } from "../errors.ts";
import type { Host, TransportRequest } from "../host.ts";
import { childController } from "./abort.ts";
import { HttpError, TransientError } from "./errors.ts";
import { HttpResponse } from "./response.ts";

const decoder = new TextDecoder();
const FINISHED = new Error("The exchange is over.");

/** One attempt, read to its end within a time and a size limit. */
export async function exchange(
  { transport, clock }: Pick<Host, "transport" | "clock">,
  request: TransportRequest,
  limits: { timeoutMs: number; maxBytes: number },
): Promise<HttpResponse> {
  const attempt = childController(request.signal);
  const timer = new AbortController();
  clock.sleep(limits.timeoutMs, timer.signal).then(
    () => attempt.abort(new TransientError(`No full answer in ${limits.timeoutMs / 1000} s.`, "timeout")),
    () => {},
  );
  try {
    const { status, headers, body } = await transport({ ...request, signal: attempt.signal });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body) {
      size += chunk.length;
      if (size > limits.maxBytes) {
        const problem = `The answer is over the limit of ${limits.maxBytes} bytes. Ask for smaller pages.`;
        attempt.abort(new HttpError(problem, "too-large"));
        attempt.signal.throwIfAborted();
      }
      chunks.push(chunk);
    }
    return new HttpResponse(request.url, status, headers, decoder.decode(Buffer.concat(chunks, size)));
  } catch (error) {
    attempt.signal.throwIfAborted();
    // A host with several addresses fails with one error for each, and no message of its own.
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    throw new TransientError(`The connection failed: ${messageOf(cause)}.`, "network");
  } finally {
    timer.abort(FINISHED);
    attempt.release();
  }
}
