import { describe, expect, test } from "vitest";
import { basic, bearer, FatalError, HttpError, headerKey, oauth2, urlPath } from "../../src/index.ts";
import { clock, collect, fakeApi, settle, useVirtualTime } from "./fake-api.ts";

useVirtualTime();

test.each([
  [bearer({ access_token: "t" }), { authorization: "Bearer t" }],
  [headerKey("X-Api-Key", "k"), { "x-api-key": "k" }],
  [basic("key"), { authorization: "Basic a2V5Og==" }],
])("fixed credentials are sent, and a 401 is final (%#)", async (auth, headers) => {
  const { api, requests } = fakeApi(() => ({ status: 401 }), { auth });
  await expect(settle(api.get("/rows"))).rejects.toMatchObject({ status: 401 });
  expect(requests).toMatchObject([{ headers }]);
});

test("the encoded form of Basic credentials is a secret too", () => {
  const { secrets } = fakeApi(() => ({}), { auth: basic("user", "password") });
  expect(secrets.redact("dXNlcjpwYXNzd29yZA==")).toBe("[redacted]");
});

test.each([
  bearer("hunter2-token"),
  headerKey("x-api-key", "hunter2-token"),
  basic("hunter2-token"),
  basic("user", "hunter2-token"),
  oauth2({ tokenUrl: "https://login.example", clientId: "id", clientSecret: "hunter2-token" }),
  oauth2({
    tokenUrl: "https://login.example",
    clientId: "id",
    clientSecret: "s",
    refreshToken: "hunter2-token",
  }),
])("a credential that the config does not mark as secret is still not quoted (%#)", async (auth) => {
  const { api } = fakeApi(() => ({ status: 400, text: "Unknown: hunter2-token" }), { auth });
  await expect(settle(api.get("/rows"))).rejects.toThrow("Unknown: [redacted]");
});

test("a line break in a token cannot add a header, and the token is not shown", async () => {
  const { api, requests } = fakeApi(() => ({}), { auth: bearer("abc\r\nx-extra: 1") });
  await expect(settle(api.get("/rows"))).rejects.toThrow(/^The authorization header cannot be sent(?!.*abc)/);
  expect(requests).toEqual([]);
});

describe("where credentials may go", () => {
  test.each(["http://api.example", "ftp://api.example", "api.example", "https://user:pw@api.example"])(
    "%s is refused as a base URL",
    (baseUrl) => expect(() => fakeApi(() => ({}), { baseUrl })).toThrow(FatalError),
  );

  test.each([
    ["a redirect", { status: 302, headers: { location: "https://other.example/rows" } }],
    ["a downgrade", { status: 302, headers: { location: "http://api.example/v1/rows" } }],
    ["a next link", { json: [], headers: { link: '<https://other.example/rows>; rel="next"' } }],
  ])("%s to another origin is not followed", async (_, reply) => {
    const { api, requests } = fakeApi(() => reply, { trusts: ({ hostname }) => hostname === "api.example" });
    await expect(settle(collect(api.pages("/rows")))).rejects.toThrow(
      "credentials go only to https://api.example",
    );
    expect(requests).toHaveLength(1);
  });

  test("redirects to a trusted host are followed, but not for ever", async () => {
    const reply = { status: 301, headers: { location: "https://eu.api.example/moved" } };
    const { api, requests } = fakeApi(() => reply, { trusts: ({ host }) => host.endsWith(".api.example") });
    await expect(settle(api.get("/rows"))).rejects.toMatchObject({ status: 301 });
    expect(requests.at(-1).url.href).toBe("https://eu.api.example/moved");
  });

  test("no path leaves the origin, and urlPath keeps a value in one segment", async () => {
    const { api, requests } = fakeApi(() => ({}));
    await settle(api.get("//other.example/x"));
    await settle(api.get(urlPath`/posts/${"../a?b#c"}/comments?all=1`));
    expect(requests.map(({ url }) => url.href)).toEqual([
      "https://api.example/v1//other.example/x",
      "https://api.example/v1/posts/..%2Fa%3Fb%23c/comments?all=1",
    ]);
    expect(() => urlPath`/posts/${".."}`).toThrow(RangeError);
  });
});

describe("OAuth2", () => {
  function server(options, tokenReply = {}) {
    const state = { issued: 0, valid: undefined };
    const auth = oauth2({
      tokenUrl: "https://login.example/token",
      clientId: "id",
      clientSecret: "s&",
      ...options,
    });
    const fake = fakeApi(
      async ({ url, headers }) => {
        await clock.sleep(10);
        if (url.pathname !== "/token") return { status: headers.authorization === state.valid ? 200 : 401 };
        const access_token = `access-token-${++state.issued}`;
        state.valid = `Bearer ${access_token}`;
        return { json: { access_token, expires_in: 3600 }, ...tokenReply };
      },
      { auth },
    );
    const burst = () => settle(Promise.all([1, 2, 3, 4, 5, 6].map(() => fake.api.get("/rows"))));
    return { ...fake, state, burst };
  }

  test("concurrent requests share one token, and one refresh when it is revoked", async () => {
    const { state, burst, requests, secrets } = server({ scope: "read" });
    await burst();
    expect(requests[0].body).toBe("grant_type=client_credentials&scope=read&client_id=id&client_secret=s%26");
    state.valid = undefined;
    await burst();
    expect(state.issued).toBe(2);
    expect(secrets.redact("access-token-2")).toBe("[redacted]");
  });

  test("a token is renewed before it expires", async () => {
    const { state, burst, requests } = server({ refreshToken: "r", clientAuth: "basic" });
    await burst();
    await settle(clock.sleep(3_500_000));
    await burst();
    expect([state.issued, requests.length]).toEqual([2, 14]);
    expect(requests[0]).toMatchObject({
      body: "grant_type=refresh_token&refresh_token=r",
      headers: { authorization: `Basic ${btoa("id:s%26")}` },
    });
  });

  test.each([400, 404, 410])(
    "HTTP %i from the token server cannot pass for the API's answer",
    async (status) => {
      const error = await server({}, { status })
        .burst()
        .catch((thrown) => thrown);
      expect(error).not.toBeInstanceOf(HttpError);
      expect(error.message).toContain(`login.example/token: HTTP ${status}`);
    },
  );

  test("a second 401 is final", async () => {
    const { api, requests } = server({}, { json: { access_token: "never-valid" } });
    await expect(settle(api.get("/rows"))).rejects.toMatchObject({ status: 401 });
    expect(requests).toHaveLength(4);
  });

  test.each([
    [{ json: { access_token: "a", refresh_token: "new" } }, "rotating refresh tokens are not supported yet"],
    [{ status: 400, json: { error: "invalid_grant" } }, "refused the credentials (invalid_grant)"],
  ])("an answer that no retry can mend stops the connector (%#)", async (reply, message) => {
    const error = await server({ refreshToken: "r" }, reply)
      .burst()
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(FatalError);
    expect(error.message).toContain(message);
  });
});
