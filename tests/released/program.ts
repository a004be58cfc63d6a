import { defineConnector, resource, runConnector, subtask } from "@weir/sdk";
import * as z from "zod";

const document = z.looseObject({ id: z.int(), code: z.string() });

/** Serves the rows in its config, through each form that the key ledger takes. */
await runConnector(
  defineConnector({
    name: "source-test",
    config: z.object({ rows: z.array(document) }),
    resources({ config: { rows } }) {
      async function* list() {
        yield { docs: rows };
      }
      const fetchChanges = subtask({
        cursor: { schema: z.int() },
        start: () => 0,
        async *fetch() {
          yield { docs: rows, cursor: 1 };
        },
      });
      const keyScan = { interval: "PT0S", lists: "keys", list } as const;
      return [
        resource({ name: "digests", document, key: ["code"], fetchSnapshot: list }),
        resource({ name: "ranges", document, key: ["id"], fetchChanges, keyScan }),
      ];
    },
  }),
);
