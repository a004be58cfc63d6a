import {
  accessToken,
  bearer,
  bySnapshot,
  defineConnector,
  oauth2,
  resource,
  secret,
  TransientError,
} from "@weir/sdk";
import * as z from "zod";

const oauthApp = z
  .object({
    credentials_title: z.literal("OAuth").meta({ title: "Credentials type", description: "An OAuth2 app." }),
    client_id: z.string().meta({ title: "Client ID", description: "The app's ID." }),
    client_secret: secret({ title: "Client secret", description: "The app's secret." }),
  })
  .meta({ title: "OAuth" });
const credentials = z
  .discriminatedUnion("credentials_title", [accessToken(), oauthApp])
  .meta({ title: "Authentication", description: "A token, or an OAuth2 app." });

const tokenUrl = "https://tracker.example/token";

export default defineConnector({
  name: "source-tracker",
  config: z.object({ credentials }),
  resources: ({ config: { credentials: given }, http }) => {
    const api = http.client({
      baseUrl: "https://tracker.example",
      auth:
        "access_token" in given
          ? bearer(given)
          : oauth2({ tokenUrl, clientId: given.client_id, clientSecret: given.client_secret }),
      classify({ status, text }) {
        if (status === 403 && text.includes("rate limit"))
          throw new TransientError("Slow down.", "throttled");
      },
    });
    const labels = { name: "labels", document: z.looseObject({ id: z.int() }), key: ["id"] } as const;
    return [resource(labels, bySnapshot({ list: ({ signal }) => api.pages("/labels", { signal }) }))];
  },
});
