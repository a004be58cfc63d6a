import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import GithubSlugger from "github-slugger";
import { marked, type Token } from "marked";
import { read, root } from "./repo.ts";

function tokensOf(markdown: string): Token[] {
  const tokens: Token[] = [];
  marked.walkTokens(marked.lexer(markdown), (token) => void tokens.push(token));
  return tokens.filter((token) => token.type !== "space");
}

const unindented = (code: string) => `\n${code.trim().replace(/^[ \t]+/gm, "")}\n`;

/** What is wrong with the TypeScript blocks, each of which must be whole lines of the file that it names. */
export function excerptProblems(markdown: string): string[] {
  return tokensOf(markdown).flatMap((token, index, tokens) => {
    if (token.type !== "code" || !/^(ts|typescript)\b/.test(token.lang ?? "")) return [];
    const block = `The block that starts "${token.text.trim().split("\n")[0]}"`;
    const file = /<!-- from: (\S+) -->\s*$/.exec(tokens[index - 1]?.raw ?? "")?.[1];
    if (!file) return `${block} needs <!-- from: FILE --> on the line above it.`;
    if (!existsSync(join(root, file))) return `${block} is from ${file}, which does not exist.`;
    return unindented(read(file)).includes(unindented(token.text)) ? [] : `${block} is not in ${file}.`;
  });
}

/** The relative links and images of the page at `path` that lead to no file, or to no heading in it. */
export function brokenLinks(path: string, markdown: string): string[] {
  const targets = tokensOf(markdown).flatMap((token): string[] => {
    if (token.type === "link" || token.type === "image") return [token.href];
    return token.type === "html"
      ? [...token.raw.matchAll(/\b(?:src|href)="([^"]+)"/g)].map(([, to]) => to)
      : [];
  });
  return targets.filter((target) => {
    if (/^[a-z]+:/.test(target)) return false;
    const [relative, anchor] = target.split("#").map(decodeURIComponent);
    const file = relative ? join(dirname(path), relative) : path;
    if (file.startsWith("..") || !existsSync(join(root, file))) return true;
    return Boolean(anchor) && file.endsWith(".md") && !anchorsOf(read(file)).includes(anchor);
  });
}

function anchorsOf(markdown: string): string[] {
  const slugger = new GithubSlugger();
  return tokensOf(markdown).flatMap((token) => (token.type === "heading" ? slugger.slug(token.text) : []));
}
