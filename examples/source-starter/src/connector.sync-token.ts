import { bearer, bySyncToken, defineConnector, HttpError, resource, tokenEndpoint } from "@weir/sdk";
import * as z from "zod";
import { config } from "./config.ts";

// Declare the fields that the connector relies on. The rest pass through.
const ticket = z.looseObject({ id: z.int() });

export default defineConnector({
  name: "source-starter",
  config,
  resources: ({ config, http }) => {
    const api = http.client({ baseUrl: config.advanced.base_url, auth: bearer(config.credentials) });
    const tickets = resource(
      { name: "tickets", document: ticket, key: ["id"] },
      bySyncToken({
        read: tokenEndpoint(api, "/tickets/sync", {
          rows: "tickets",
          token: { from: "sync_token", in: "query", name: "sync_token" },
          page: { from: "next", in: "query", name: "after" },
        }),
        refused: (error) => (error instanceof HttpError && error.status === 410 ? "token" : undefined),
        // This feed does not report deletes, so a daily listing finds them.
        keyScan: { interval: "P1D" },
      }),
    );
    return [tickets];
  },
});
