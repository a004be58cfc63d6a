// Serves one source in a process of its own, so that its work counts against no connector.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { serveHandlers } from "@weir/testkit/server";
import { getResponse, http } from "msw";
import type { Command } from "./server.ts";
import { SOURCES, type SourceOptions } from "./sources.ts";

const LARGE_PAGE_BYTES = 50_000;
const SAGE_PER_REQUEST_IDS = /<(controlid|sessionid)>[^<]*|controlid="[^"]*"/g;

const options: SourceOptions = JSON.parse(process.argv[2] ?? "");
const source = SOURCES[options.api](options);
const pages = new Map<string, Buffer>();
let requests = 0;
let answerMs = 0;

async function answer(request: Request): Promise<Response | undefined> {
  const key = options.replay && (await request.clone().text()).replace(SAGE_PER_REQUEST_IDS, "");
  const kept = key && pages.get(key);
  if (kept) return new Response(kept, { headers: { "content-type": "application/json" } });
  const response = await getResponse([...source.handlers], request, { baseUrl: url });
  if (!key || !response?.headers.get("content-type")?.includes("json")) return response;
  const body = Buffer.from(await response.arrayBuffer());
  if (body.length > LARGE_PAGE_BYTES) pages.set(key, body);
  return new Response(body, response);
}

const front = http.all("*", async ({ request }) => {
  requests += 1;
  const [response] = await Promise.all([answer(request), answerMs > 0 && delay(answerMs)]);
  return response;
});
const { url } = await serveHandlers([front]);

process.on("message", ({ change, latencyMs, savePagesIn }: Command) => {
  answerMs = latencyMs ?? answerMs;
  if (change) source.change?.(change);
  if (savePagesIn)
    for (const [index, page] of [...pages.values()].entries())
      writeFileSync(join(savePagesIn, `${index}`), page);
  process.send?.({ requests });
  requests = 0;
});
process.on("disconnect", () => process.exit());
process.send?.(source.config(url));
