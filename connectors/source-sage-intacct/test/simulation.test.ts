import { simulate } from "@weir/testkit";
import { expect, test } from "vitest";
import simulation from "./simulation.ts";

test("the copy converges, whatever Sage does", async () => {
  expect(await simulate(simulation, { seed: 2, runs: 15 })).toMatchObject({ runs: 15 });
}, 600_000);
