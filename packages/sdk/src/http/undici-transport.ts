import type { Readable } from "node:stream";
import type { Transport } from "../host.ts";

/** The real network, with keep-alive and gzip. Its modules are loaded on first use, since `spec` needs none. */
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
      body: zipped ? gunzip(response.body) : response.body,
    };
  };
}

function gunzip(body: Readable): Readable {
  const [{ pipeline }, zlib] = [
    process.getBuiltinModule("node:stream"),
    process.getBuiltinModule("node:zlib"),
  ];
  // An error in either stream reaches whoever reads the last.
  return pipeline(body, zlib.createGunzip({ chunkSize: 128 * 1024 }), () => {});
}
