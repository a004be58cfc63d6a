// Rewrites the config and stream tables in the connectors' READMEs. Names on the command line choose among them.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { documentedConnectors, root, withCurrentTables } from "./readme.js";

const wanted = process.argv.slice(2);
for (const folder of documentedConnectors()) {
  if (wanted.length > 0 && !wanted.includes(basename(folder))) continue;
  const path = join(root, folder, "README.md");
  writeFileSync(path, await withCurrentTables(folder, readFileSync(path, "utf8")));
  execFileSync(join(root, "node_modules/.bin/biome"), [
    "format",
    "--write",
    "--no-errors-on-unmatched",
    path,
  ]);
}
