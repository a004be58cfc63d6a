// Rewrites the config and stream tables in the connectors' READMEs. Names on the command line choose among them.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, withCurrentTables } from "./readme.js";

const wanted = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : readdirSync(join(root, "connectors"))) {
  const path = join(root, "connectors", name, "README.md");
  writeFileSync(path, await withCurrentTables(join("connectors", name), readFileSync(path, "utf8")));
  execFileSync(join(root, "node_modules/.bin/biome"), [
    "format",
    "--write",
    "--no-errors-on-unmatched",
    path,
  ]);
}
