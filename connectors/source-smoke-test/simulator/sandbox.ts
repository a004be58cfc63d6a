import { runSandbox } from "@weir/testkit/server";

// There is no API to simulate. This only lets `weir sandbox` treat every connector alike.
await runSandbox({ handlers: [], config: () => ({ all_slow_streams: true }) });
