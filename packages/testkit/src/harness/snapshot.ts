import type { DiscoveredBinding, Spec } from "@weir/protocol";
import { collectionProblems, flowSchemaProblems } from "@weir/runtime/commit";
import type { Connector } from "@weir/sdk";
import { type HarnessOptions, harness } from "./harness.ts";

/**
 * A connector's spec and discovery, for a snapshot test. Rejects if Flow would refuse any of their schemas.
 *
 *     expect(await discoverySnapshot(connector, { config, handlers })).toMatchSnapshot();
 */
export async function discoverySnapshot(
  connector: Connector,
  options?: HarnessOptions,
): Promise<{ spec: Spec; bindings: DiscoveredBinding[] }> {
  const capture = harness(connector, options);
  const [spec, bindings] = [await capture.spec(), await capture.discover()];
  const within = (place: string, problems: string[]) => problems.map((problem) => `\n  ${place}: ${problem}`);
  const problems = [
    ...within("the config", flowSchemaProblems(spec.configSchema)),
    ...within("the resource config", flowSchemaProblems(spec.resourceConfigSchema)),
    ...bindings.flatMap(({ recommendedName: name, key, documentSchema }) =>
      within(name, collectionProblems({ name, key, writeSchema: documentSchema })),
    ),
  ];
  if (problems.length > 0)
    throw new Error(`Flow would refuse ${connector.name}'s schemas.${problems.join("")}`);
  return { spec, bindings };
}
