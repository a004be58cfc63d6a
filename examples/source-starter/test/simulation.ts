import { defineSimulation } from "@weir/testkit";
import { simulateApi } from "../simulator/api.ts";
import connector from "../src/connector.ts";

export default defineSimulation({
  connector,
  // Ten polls then span a daily listing.
  interval: "PT4H",
  maxLag: "PT10M",
  source(world) {
    // Small pages put many page boundaries among a few rows.
    const api = simulateApi(world, { rows: 7, page: 3 });
    return { ...api, config: api.config() };
  },
});
