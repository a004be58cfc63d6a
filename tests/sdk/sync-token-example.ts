import { bySyncToken, defineConnector, HttpError, resource, tokenEndpoint } from "@weir/sdk";
import * as z from "zod";

const item = z.looseObject({ id: z.string() });

export default defineConnector({
  name: "source-items",
  config: z.object({}),
  resources: ({ http }) => {
    const api = http.client({ baseUrl: "https://items.example" });
    return [
      resource(
        { name: "items", document: item, key: ["id"] },
        bySyncToken({
          read: tokenEndpoint(api, "/items", {
            rows: "rows",
            token: { from: "token", in: "query", name: "token" },
            page: { from: "next", in: "query", name: "page" },
          }),
          refused: (error) => (error instanceof HttpError && error.status === 410 ? "token" : undefined),
          keyScan: { interval: "P1D" },
        }),
      ),
    ];
  },
});
