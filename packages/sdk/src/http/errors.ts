import type { HttpResponse } from "./response.ts";

/** "throttled" pauses the whole client. The others delay only the request that met them. */
export type TransientKind = "server" | "throttled" | "network" | "timeout";

/** One attempt failed in a way that may pass. Throw it from `classify` or a reader to have the request retried. */
export class TransientError extends Error {
  override readonly name = "TransientError";

  constructor(
    message: string,
    readonly kind: TransientKind = "server",
    /** `wait` is the least time before the retry (ISO 8601), unless the response has `Retry-After`. */
    readonly options: { wait?: string } = {},
  ) {
    super(message);
  }
}

/** A request failed for good: it was refused, its answer was too large, or its retries ran out. */
export class HttpError extends Error {
  override readonly name = "HttpError";

  constructor(
    message: string,
    readonly kind: TransientKind | "refused" | "too-large",
    /** The last response, if a whole one came. */
    readonly response?: HttpResponse,
  ) {
    super(message);
  }

  get status(): number | undefined {
    return this.response?.status;
  }
}
