import { once } from "node:events";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { undiciTransport } from "../../src/http/undici-transport.ts";
import { clientOn } from "./fake-api.ts";

async function loopback(handler, options) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  return { server, ...clientOn(undiciTransport(), { baseUrl, retries: 0, ...options }) };
}

test("gzip is asked for and undone, over connections that are kept alive", async () => {
  const ports = new Set();
  const { api } = await loopback((request, response) => {
    ports.add(request.socket.remotePort);
    const body = JSON.stringify({ asked: request.headers["accept-encoding"], text: "é😀" });
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(body));
  });
  for (let n = 0; n < 10; n++) expect(await api.get("/")).toEqual({ asked: "gzip", text: "é😀" });
  expect(ports.size).toBeLessThanOrEqual(2);
});

const zipped = gzipSync(`[${"1,".repeat(1e6)}1]`);

test.each([
  ["a reset", (response) => response.destroy(), "network"],
  ["a cut body", (response) => response.write("[]", () => response.destroy()), "network"],
  [
    "a cut gzip stream",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(zipped.subarray(0, 40)),
    "network",
  ],
  ["a body that never ends", (response) => response.write(" ".repeat(2e6)), "too-large"],
  [
    "a small body that inflates past the limit",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(zipped),
    "too-large",
  ],
])("%s is an error of its kind", async (_, misbehave, kind) => {
  const { api } = await loopback((_, response) => misbehave(response), { maxResponseBytes: 1e6 });
  await expect(api.get("/")).rejects.toMatchObject({ kind });
});

test("an abort closes the connection, so that the server stops working on the request", async () => {
  const abort = new AbortController();
  const closings = [];
  const { api } = await loopback((request) => {
    closings.push(once(request.socket, "close"));
    abort.abort("enough");
  });
  await expect(api.get("/", { signal: abort.signal })).rejects.toBe("enough");
  expect(await Promise.all(closings)).toHaveLength(1);
});

test("an empty body that claims gzip is empty, and repeated headers are joined", async () => {
  const { api } = await loopback((_, response) =>
    response.writeHead(204, { "content-encoding": "gzip", link: ["<a>", "<b>"] }).end(),
  );
  expect(await api.request("/", {}, ({ text, headers }) => [text, headers.link])).toEqual(["", "<a>, <b>"]);
});

test("the time limit covers a body that stalls", async () => {
  const { api } = await loopback((_, response) => response.write("["), { timeout: "PT0.2S" });
  await expect(api.get("/")).rejects.toMatchObject({ kind: "timeout" });
});
