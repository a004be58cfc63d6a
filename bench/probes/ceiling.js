// The least that a connector could do with these pages: parse each, and write each of its rows as JSON.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const [folder] = process.argv.slice(2);
let rows = 0;
let microseconds = 0;
for (const name of readdirSync(folder)) {
  const text = readFileSync(join(folder, name), "utf8");
  const before = process.cpuUsage();
  const page = JSON.parse(text);
  for (const row of page.results ?? page) if (JSON.stringify(row)) rows += 1;
  const { user, system } = process.cpuUsage(before);
  microseconds += user + system;
}
console.log(rows / (microseconds / 1e6));
