// Ashby's candidates, parsed and written with Node alone: no checks, retries, exact numbers, checkpoints or ledger.
const { readFileSync } = require("node:fs");
const { request } = require("node:http");

const { credentials, advanced } = JSON.parse(readFileSync(0, "utf8")).open.capture.config;
const headers = { "content-type": "application/json" };
const options = { method: "POST", auth: `${credentials.access_token}:`, headers };
const output = Buffer.allocUnsafeSlow(2 ** 20);

const pageAt = (cursor) =>
  new Promise((resolve) => {
    request(`${advanced.base_url}/candidate.list`, options, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => resolve(JSON.parse(Buffer.concat(chunks).toString())));
    }).end(JSON.stringify({ cursor }));
  });

(async () => {
  for (let page = await pageAt(); ; page = await pageAt(page.nextCursor)) {
    let length = 0;
    for (const row of page.results) {
      length += output.write(`{"captured":{"binding":0,"doc":${JSON.stringify(row)}}}\n`, length);
    }
    await new Promise((resolve) => process.stdout.write(output.subarray(0, length), resolve));
    if (!page.moreDataAvailable) return;
  }
})();
