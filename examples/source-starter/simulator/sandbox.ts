import { Random, runSandbox } from "@weir/testkit/server";
import { simulateApi } from "./api.ts";

const random = new Random(1);
const { handlers, config, mutations } = simulateApi({ clock: Date, random }, { rows: 500, page: 100 });

await runSandbox({ handlers, config, mutate: () => random.pick(Object.values(mutations))?.(random) });
