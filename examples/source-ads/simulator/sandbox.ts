import { Random, runSandbox } from "@weir/testkit/server";
import { AdsSimulator } from "./ads.ts";

const HISTORY_MS = 180 * 86_400_000;

const random = new Random(1);
const ads = new AdsSimulator(Date, new Date(Date.now() - HISTORY_MS).toISOString().slice(0, 10));
ads.populate(random, { accounts: 12, posts: 60 });

await runSandbox({
  handlers: ads.handlers,
  config: (url) => ({ base_url: url, start_date: ads.startDate }),
  mutate: () => random.pick(Object.values(ads.mutations))?.(random),
});
