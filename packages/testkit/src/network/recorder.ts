import { type Json, parseJson } from "@weir/protocol";
import type { Clock, Transport } from "@weir/sdk";

export interface RecordedRequest {
  /** When it was sent, in epoch milliseconds. */
  at: number;
  method: string;
  url: URL;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: string | undefined;
  /** The body, if it is JSON. */
  readonly json: Json | undefined;
  /** Undefined if no response came. */
  status: number | undefined;
}

export function recording(
  transport: Transport,
  clock: Clock,
  record: (request: RecordedRequest) => void,
): Transport {
  return async (request) => {
    const { method, url, headers, body } = request;
    const recorded: RecordedRequest = {
      ...{ at: clock.now(), method, url, headers, body, status: undefined },
      get json() {
        return body && headers["content-type"]?.includes("json") ? parseJson(body) : undefined;
      },
    };
    record(recorded);
    const response = await transport(request);
    recorded.status = response.status;
    return response;
  };
}
