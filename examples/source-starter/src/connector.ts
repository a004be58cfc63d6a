import { bearer, byTime, defineConnector, resource, withRescan } from "@weir/sdk";
import * as z from "zod";
import { config } from "./config.ts";

// Declare the fields that the connector relies on. The rest pass through.
const ticket = z.looseObject({ id: z.int(), updated_at: z.iso.datetime() });

export default defineConnector({
  name: "source-starter",
  config,
  resources: ({ config, http }) => {
    const api = http.client({ baseUrl: config.advanced.base_url, auth: bearer(config.credentials) });
    const tickets = resource(
      { name: "tickets", document: ticket, key: ["id"] },
      // A time cursor cannot see deletes, so a daily listing finds them.
      withRescan(
        "P1D",
        byTime({
          field: "updated_at",
          ordered: true,
          list: ({ since }, { signal }) => api.pages("/tickets", { query: { updated_since: since }, signal }),
        }),
      ),
    );
    return [tickets];
  },
});
