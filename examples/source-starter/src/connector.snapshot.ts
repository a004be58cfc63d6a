import { bearer, bySnapshot, defineConnector, resource } from "@weir/sdk";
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
      // Each poll lists every row. The SDK sends those that changed, and deletes those that are gone.
      bySnapshot({ list: ({ signal }) => api.pages("/tickets", { signal }) }),
    );
    return [tickets];
  },
});
