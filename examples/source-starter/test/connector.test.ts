import { discoverySnapshot, Random, simulate } from "@weir/testkit";
import { expect, test } from "vitest";
import { simulateApi } from "../simulator/api.ts";
import connector from "../src/connector.ts";
import simulation from "./simulation.ts";

// After a change that you meant, update the snapshot with `npm test -- --update`.
test("spec and discovery match their snapshot", async () => {
  const { handlers, config } = simulateApi({ clock: Date, random: new Random(1) }, { rows: 1, page: 1 });
  const snapshot = await discoverySnapshot(connector, { handlers, config: config() });
  await expect(snapshot).toMatchFileSnapshot("__snapshots__/discovery.snap");
});

test("the copy converges through edits, faults and crashes", () => simulate(simulation), 600_000);
