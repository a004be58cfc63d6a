import { build } from "esbuild";
import { expect, test, vi } from "vitest";
import { programOptions } from "../../scripts/esbuild-options.js";
import { packagesIn, root } from "./repo.ts";

vi.setConfig({ testTimeout: 120_000 });

const OUR_TEST_CODE = /^[^/]+\/[^/]+\/(simulator|test)\/|^packages\/testkit\/|^tests\//;
const TEST_LIBRARY = /node_modules\/(msw|@mswjs|vitest|@vitest|fast-check)\//;

async function testCodeIn(entry: string): Promise<string[]> {
  const options = { ...programOptions, absWorkingDir: root, entryPoints: [entry], write: false };
  const { metafile } = await build({ ...options, metafile: true });
  return Object.keys(metafile.inputs).filter((path) => OUR_TEST_CODE.test(path) || TEST_LIBRARY.test(path));
}

test.each(packagesIn("connectors", "examples"))("%s bundles no simulator or test code", async (folder) => {
  expect(await testCodeIn(`${folder}/src/main.ts`)).toEqual([]);
});

test("the rule catches the simulator, the testkit and msw in a sandbox", async () => {
  const found = (await testCodeIn("connectors/source-smoke-test/simulator/sandbox.ts")).join("\n");
  for (const part of ["/simulator/", "packages/testkit/", "node_modules/msw/"]) expect(found).toContain(part);
});
