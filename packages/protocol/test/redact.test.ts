import { expect, test } from "vitest";
import { redactFields, redactor } from "../src/index.ts";

test.each([8, 33_000, 1_000_000])(
  "a secret of %i characters is hidden, as is and percent-encoded",
  (length) => {
    const secret = "a+/=".repeat(length / 4);
    const redact = redactor(["hunter22", secret], 8);
    expect(redact(`${secret}, ${encodeURIComponent(secret)}, hunter22`)).toBe(
      "[redacted], [redacted], [redacted]",
    );
  },
);

test("a secret that holds another is hidden whole", () => {
  expect(redactor(["token", "token-and-more"])("a token-and-more")).toBe("a [redacted]");
});

test("a short secret spares the words that hold it, if asked to", () => {
  expect(redactor(["p.ss"], 8)("p.ssword p.ss pass")).toBe("p.ssword [redacted] pass");
  expect(redactor(["p.ss"])("p.ssword")).toBe("[redacted]word");
});

test("fields are redacted at any depth, and in errors", () => {
  const fields = { list: [{ key: "a<b>cdefg" }], error: new Error("a&lt;b&gt;cdefg"), count: 1 };
  expect(redactFields(fields, redactor(["a<b>cdefg"]))).toEqual({
    list: [{ key: "[redacted]" }],
    error: "Error: [redacted]",
    count: 1,
  });
});
