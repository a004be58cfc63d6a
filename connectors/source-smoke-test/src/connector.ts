import { defineConnector } from "@weir/sdk";
import { smokeConfig } from "./config.ts";
import { customStream } from "./custom-streams.ts";
import { fixedStreams } from "./fixed-streams.ts";
import { incrementalBatchStream } from "./incremental-batch.ts";
import { largeBatchStream } from "./large-batch.ts";

export default defineConnector({
  name: "source-smoke-test",
  config: smokeConfig,
  resources: ({ config, clock }) => [
    ...fixedStreams,
    ...(config.all_slow_streams ? [largeBatchStream(config), incrementalBatchStream(config, clock)] : []),
    ...(config.custom_streams ?? []).map(customStream),
  ],
});
