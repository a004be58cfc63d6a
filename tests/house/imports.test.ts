import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { filesUnder, packagesIn, read } from "./repo.ts";

/** The table in the architecture page is the rule, so the two cannot disagree. */
const rules = [
  ...read("docs/architecture.md").matchAll(/^\| (`(?:packages|connectors)\/.*?) \|.*\|(.*)\|$/gm),
].map(([, folders, allowed]) => ({
  folders: folders.match(/[\w/*-]+/g),
  allowed: allowed.match(/\w+/g) ?? [],
}));

function allowedIn(folder: string): string[] | undefined {
  return rules.find(({ folders }) => folders.includes(folder) || folders.includes(`${dirname(folder)}/*`))
    ?.allowed;
}

/** Types count too, which is why this reads the text and not a bundler's graph. */
function forbiddenImports(folder: string, file: string, source: string): string[] {
  const specifiers = [...source.matchAll(/\b(?:from|import)\s*\(?"([^"]+)"/g)].map(
    ([, specifier]) => specifier,
  );
  return specifiers.filter((specifier) => {
    if (specifier.startsWith(".")) {
      const target = join(dirname(file), specifier);
      return !target.startsWith(`${folder}/src/`) && target !== `${folder}/package.json`;
    }
    const weirPackage = /^@weir\/([^/]+)/.exec(specifier)?.[1];
    return weirPackage !== undefined && !allowedIn(folder)?.includes(weirPackage);
  });
}

describe.each(packagesIn("packages", "connectors", "examples"))("%s", (folder) => {
  test("has a row in the architecture's table", () => {
    expect(allowedIn(folder)).toBeDefined();
  });

  test("imports only what its row allows", () => {
    const sources = filesUnder(folder).filter((file) => file.startsWith(`${folder}/src/`));
    const breaches = sources.flatMap((file) =>
      forbiddenImports(folder, file, read(file)).map((specifier) => `${file} imports ${specifier}`),
    );
    expect(breaches).toEqual([]);
  });
});

test("the SDK knows no API by name", () => {
  const naming = filesUnder("packages/sdk/src").filter((file) =>
    /\b(sage|intacct|ashby)\b/i.test(read(file)),
  );
  expect(naming).toEqual([]);
});

test.each([
  'import type { Store } from "@weir/runtime";',
  'export * from "@weir/testkit/server";',
  'await import("@weir/runtime");',
  'import "../../runtime/src/index.ts";',
  'import { helper } from "../test/helper.ts";',
])("the rule catches %s in the SDK", (source) => {
  expect(forbiddenImports("packages/sdk", "packages/sdk/src/index.ts", source)).toHaveLength(1);
});
