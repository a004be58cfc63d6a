import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { TransportResponse } from "@weir/sdk";
import { HttpResponse, http } from "msw";
import { describe, expect, onTestFinished, test } from "vitest";
import { cutResponse, handlerTransport } from "../src/index.ts";
import { type ServeOptions, serveHandlers } from "../src/server/index.ts";

const handlers = [
  http.post("/echo", async ({ request }) => HttpResponse.text(`${request.url} ${await request.text()}`)),
  http.get("/cut", () => cutResponse("the start")),
  http.get("/reset", () => Response.error()),
  http.get("/hang", () => new Promise<never>(() => {})),
];

describe("in process", () => {
  const send = (path: string, body?: string, signal = new AbortController().signal) => {
    const url = new URL(path, "https://api.example");
    return handlerTransport(handlers)({
      url,
      method: body ? "POST" : "GET",
      headers: {},
      body,
      signal,
      maxBytes: 1e6,
    });
  };
  const textOf = ({ body }: TransportResponse) => text(Readable.from(body));

  test("a request reaches its handler, or gets a 404", async () => {
    expect(await textOf(await send("/echo", "é"))).toBe("https://api.example/echo é");
    expect((await send("/other")).status).toBe(404);
  });

  test("resets and cut bodies are connection errors", async () => {
    await expect(send("/reset")).rejects.toMatchObject({ code: "ECONNRESET" });
    await expect(textOf(await send("/cut"))).rejects.toMatchObject({ code: "ECONNRESET" });
  });

  test("a hung request ends when it is aborted", async () => {
    const abort = new AbortController();
    const hung = send("/hang", undefined, abort.signal);
    abort.abort("enough");
    await expect(hung).rejects.toBe("enough");
  });
});

describe("on loopback", () => {
  async function serve(options: ServeOptions) {
    const { url, close } = await serveHandlers(handlers, options);
    onTestFinished(close);
    return url;
  }

  test("bodies are gzipped on request, and handlers can see the vendor's origin", async () => {
    const url = await serve({ gzip: true, origin: "https://api.example" });
    const response = await fetch(`${url}/echo?a=1`, { method: "POST", body: "é" });
    expect(response.headers.get("content-encoding")).toBe("gzip");
    expect(await response.text()).toBe("https://api.example/echo?a=1 é");
  });

  test.each([false, true])("a cut body fails after its headers (gzip: %s)", async (gzip) => {
    const response = await fetch(`${await serve({ gzip })}/cut`);
    expect(response.status).toBe(200);
    await expect(response.text()).rejects.toThrow();
  });

  test("a reset sends no response", async () => {
    await expect(fetch(`${await serve({})}/reset`)).rejects.toThrow();
  });
});
