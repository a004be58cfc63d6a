import { simulate } from "@weir/testkit";
import { test } from "vitest";
import simulation from "./simulation.ts";

test(
  "the copy converges through changes, faults and crashes",
  () => simulate(simulation, { runs: 25 }),
  600_000,
);
