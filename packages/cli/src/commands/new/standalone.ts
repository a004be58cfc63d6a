import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../exit.ts";
import { type Files, type StarterFiles, toJsonFile } from "./starter.ts";

const LIBRARIES = ["protocol", "runtime", "sdk", "testkit"];
const TOOLS = ["@types/node", "esbuild", "typescript", "vitest"];

const GITIGNORE = ["node_modules", "dist", "*.db", "*.db-*", "*.config.yaml"];

/** Turns the starter into a project that needs no checkout: the libraries come as tarballs in vendor/. */
export function standaloneFiles(installation: string, name: string, starter: StarterFiles): Files {
  const read = (path: string) => readFileSync(join(installation, path), "utf8");
  const weir = JSON.parse(read("package.json"));
  const {
    license: _,
    scripts,
    dependencies,
    devDependencies,
    ...manifest
  } = JSON.parse(starter["package.json"]);

  const tarballs: Files = {};
  const vendored: Record<string, string> = {};
  for (const library of LIBRARIES) {
    const file = `weir-${library}-${weir.version}.tgz`;
    const path = join(installation, "dist/packages", file);
    if (!existsSync(path))
      throw new UsageError(`${path} is missing. Run "npm run build" in ${installation}.`);
    tarballs[`vendor/${file}`] = readFileSync(path);
    vendored[`@weir/${library}`] = `file:vendor/${file}`;
  }
  const { "@weir/sdk": sdk, "@weir/protocol": protocol, ...forTests } = vendored;
  const tools = Object.fromEntries(TOOLS.map((tool) => [tool, weir.devDependencies[tool]]));

  return {
    ...starter,
    ...tarballs,
    ".gitignore": `${GITIGNORE.join("\n")}\n`,
    "build.js": buildScript(name),
    "esbuild-options.js": read("scripts/esbuild-options.js"),
    // Only the checkout has the script that keeps the tables current.
    "README.md": starter["README.md"].replace(/^<!-- \/?generated.*\n/gm, ""),
    "tsconfig.json": toJsonFile({ ...JSON.parse(read("tsconfig.base.json")), include: ["**/*.ts"] }),
    "package.json": toJsonFile({
      ...manifest,
      name,
      engines: weir.engines,
      scripts: { ...scripts, build: "node build.js", pretest: "tsc" },
      dependencies: { ...dependencies, "@weir/protocol": protocol, "@weir/sdk": sdk },
      devDependencies: { ...devDependencies, ...forTests, ...tools },
      // The libraries depend on each other, and pnpm would look for those in the registry.
      pnpm: { overrides: vendored },
    }),
  };
}

function buildScript(name: string): string {
  return `import { build } from "esbuild";
import { programOptions } from "./esbuild-options.js";

const entryPoints = { "${name}": "src/main.ts", "${name}.sandbox": "simulator/sandbox.ts" };

await build({ ...programOptions, entryPoints, outdir: "dist" });
`;
}
