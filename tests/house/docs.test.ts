import { describe, expect, test } from "vitest";
import { brokenLinks, excerptProblems } from "./markdown.ts";
import { filesUnder, read } from "./repo.ts";

describe.each(filesUnder(".").filter((path) => path.endsWith(".md")))("%s", (path) => {
  test("quotes its TypeScript from real files", () => {
    expect(excerptProblems(read(path))).toEqual([]);
  });

  test("has no broken relative link", () => {
    expect(brokenLinks(path, read(path))).toEqual([]);
  });
});

describe("the rules", () => {
  const block = (code: string) => `\`\`\`ts\n${code}\n\`\`\`\n`;
  const from = "<!-- from: connectors/source-smoke-test/src/main.ts -->\n";

  test("accept an excerpt at any indentation", () => {
    expect(excerptProblems(from + block("    await runConnector(connector);"))).toEqual([]);
  });

  test.each([
    [block("await runConnector(connector);"), "needs <!-- from: FILE -->"],
    [`- In a list:\n\n${block("run();").replace(/^/gm, "  ")}`, "needs <!-- from: FILE -->"],
    [from + block("await runConnector(other);"), "is not in"],
    [from + block("runConnector(connector);"), "is not in"],
    [`<!-- from: gone.ts -->\n${block("run();")}`, "does not exist"],
  ])("catch a bad excerpt (%#)", (markdown, problem) => {
    expect(excerptProblems(markdown)).toEqual([expect.stringContaining(problem)]);
  });

  test("catch links to missing files and headings, and no others", () => {
    const good = "[a](architecture.md#packages) [b](../LICENSE) [c](https://example.com/gone.md)";
    const bad = '[d](gone.md) [e](architecture.md#gone) ![f](gone.png) <img src="gone.svg">';
    expect(brokenLinks("docs/page.md", `${good} ${bad}`)).toEqual([
      "gone.md",
      "architecture.md#gone",
      "gone.png",
      "gone.svg",
    ]);
  });
});
