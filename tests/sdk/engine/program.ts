import { defineConnector, resource, runConnector } from "@weir/sdk";
import * as z from "zod";

const document = z.looseObject({ id: z.int() });
const text = "x".repeat(100_000);

/** The program that process.test.ts builds. "endless" never waits for anything, and "idle" has nothing to say. */
await runConnector(
  defineConnector({
    name: "source-test",
    config: z.object({}),
    resources: () => [
      resource({
        ...{ name: "endless", document, key: ["id"], page: z.int() },
        async *fetchPage(after = 0, { log }) {
          for (let id = after + 1; ; id++) {
            log.info("Read a page.", { page: id });
            yield { docs: [{ id, text }], cursor: id };
          }
        },
      }),
      resource({
        ...{ name: "idle", document, key: ["id"] },
        async *fetchSnapshot() {
          yield { docs: [] };
        },
      }),
    ],
  }),
);
