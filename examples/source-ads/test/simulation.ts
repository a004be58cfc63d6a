import { defineSimulation } from "@weir/testkit";
import { AdsSimulator } from "../simulator/ads.ts";
import connector from "../src/connector.ts";

const DAY_MS = 86_400_000;

export default defineSimulation({
  connector,
  // Ten polls then span several of the daily key scans.
  interval: "PT8H",
  source({ clock, random }) {
    const ads = new AdsSimulator(clock, new Date(clock.now() - 35 * DAY_MS).toISOString().slice(0, 10));
    ads.populate(random, { accounts: 2, posts: 3 });
    return {
      config: { base_url: "https://ads.example", start_date: ads.startDate },
      handlers: ads.handlers,
      truth: () => ({ stats: ads.stats.values(), comments: ads.comments.values() }),
      mutations: ads.mutations,
      outages: {
        "an account refuses every window": (random) => {
          const [id, maxDays] = random.pick(ads.accounts) ?? [];
          if (!id || !maxDays) return () => {};
          ads.accounts.set(id, 0);
          return () => ads.accounts.has(id) && ads.accounts.set(id, maxDays);
        },
      },
    };
  },
});
