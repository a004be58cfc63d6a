import type { Json, JsonObject } from "@weir/protocol";
import type { ClientOptions, HttpEnvironment, RequestOptions } from "./options.ts";
import { type PagesOptions, readPages } from "./pages.ts";
import type { HttpResponse } from "./response.ts";
import { Sender } from "./sender.ts";

/** Makes clients. Make one per API, since each has its own limits. */
export interface Http {
  client(options: ClientOptions): HttpClient;
}

/** One API. A `target` is a path under the base URL, or a `URL` that the API gave. */
export interface HttpClient {
  /** The JSON answer. */
  get(target: string | URL, options?: RequestOptions): Promise<Json>;
  /** The JSON answer. Give the body as `json`, `form` or `body`. */
  post(target: string | URL, options?: RequestOptions): Promise<Json>;
  /** Any answer, through `read`. That runs within the attempt, so it may throw `TransientError` to retry. */
  request<Result>(
    target: string | URL,
    options: RequestOptions,
    read: (response: HttpResponse) => Result,
  ): Promise<Result>;
  /**
   * The rows of each page, with the next page already on its way. `Row` is taken on trust, from the type
   * argument or from where the pages are used. The SDK checks each row's key as it is captured.
   */
  pages<Row = JsonObject>(target: string | URL, options?: PagesOptions): AsyncGenerator<Row[], void>;
}

export function createHttp(env: HttpEnvironment): Http {
  const http: Http = {
    client(options) {
      const auth = options.auth?.({ http, clock: env.clock, addSecret: (value) => env.secrets.add(value) });
      const sender = new Sender(env, options, auth);
      const request: HttpClient["request"] = (target, given, read) => sender.send(target, given, read);
      const json = (response: HttpResponse) => response.json();
      return {
        request,
        get: (target, given) => request(target, { ...given, method: "GET" }, json),
        post: (target, given) => request(target, { ...given, method: "POST" }, json),
        pages: (target, given = {}) => readPages(request, target, given),
      };
    },
  };
  return http;
}
