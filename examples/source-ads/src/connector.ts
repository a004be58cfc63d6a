import type { FetchContext, Window } from "@weir/sdk";
import {
  byParent,
  byPartition,
  byWindow,
  defineConnector,
  HttpError,
  resource,
  urlPath,
  withRescan,
} from "@weir/sdk";
import * as z from "zod";

const stat = z.looseObject({ id: z.string(), account_id: z.string(), at: z.string() });
const comment = z.looseObject({ id: z.string(), post_id: z.string() });
type Stat = z.input<typeof stat>;
type Comment = z.input<typeof comment>;

const isTooLarge = (error: unknown) =>
  error instanceof HttpError && /"window_too_large"/.test(error.response?.text ?? "");

export default defineConnector({
  name: "source-ads",
  config: z.object({
    base_url: z.url().meta({ title: "Base URL", description: "Where the API is." }),
    start_date: z
      .union([z.iso.date(), z.iso.datetime({ offset: true })], "must be a date or an RFC 3339 timestamp")
      .meta({
        type: "string",
        title: "Start date",
        description: "Where history begins, such as 2024-01-01.",
      }),
  }),
  resources: ({ config, http }) => {
    const api = http.client({ baseUrl: config.base_url });
    const get = <Row = { id: string }>(path: string, { signal }: FetchContext, query?: Window) =>
      api.pages<Row>(path, { rows: "rows", query, signal });
    const windows = { start: config.start_date, step: "P30D", split: { when: isTooLarge, minimum: "P1D" } };
    const builtFrom = { parameters: { start_date: config.start_date } };

    const stats = byPartition({
      list: (context) => get("/accounts", context),
      id: (account) => account.id,
      each: ({ id }) =>
        byWindow({
          ...windows,
          list: (window, context) => get<Stat>(urlPath`/accounts/${id}/stats`, context, window),
        }),
    });
    const comments = byParent({
      parent: byWindow({ ...windows, list: (window, context) => get("/posts", context, window) }),
      parentKey: ["id"],
      children: (post, context) => get<Comment>(urlPath`/posts/${post.id}/comments`, context),
    });

    return [
      resource({ name: "stats", document: stat, key: ["id"], builtFrom }, withRescan("P1D", stats)),
      resource({ name: "comments", document: comment, key: ["id"], builtFrom }, comments),
    ];
  },
});
