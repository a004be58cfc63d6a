import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import type { Transport } from "../host.ts";

/** The real network, with keep-alive and gzip. undici is loaded at the first request, since `spec` makes none. */
export function undiciTransport(): Transport {
  // The client has its own time limit, on the injected clock.
  const createAgent = async () => new (await import("undici")).Agent({ headersTimeout: 0, bodyTimeout: 0 });
  let agent: ReturnType<typeof createAgent> | undefined;

  return async ({ url, method, headers, body, signal }) => {
    agent ??= createAgent();
    const response = await (await agent).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: { "accept-encoding": "gzip", ...headers },
      body,
      signal,
    });
    const received = Object.entries(response.headers).map(([name, value]) => [
      name,
      [value].flat().join(", "),
    ]);
    const zipped = /gzip/i.test(String(response.headers["content-encoding"]));
    return {
      status: response.statusCode,
      headers: Object.fromEntries(received),
      // An error in either stream reaches whoever reads the last.
      body: zipped
        ? pipeline(response.body, createGunzip({ chunkSize: 128 * 1024 }), () => {})
        : response.body,
    };
  };
}
