import { schemaError } from "./errors.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const ESCAPES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#039;",
};
const TOKEN =
  /<\?xml[^>]*\?>|<(\/?)([A-Za-z_][\w.-]*)((?:\s+[\w.-]+=(?:"[^"<]*"|'[^'<]*'))*)\s*(\/?)>|([^<]+)/y;

/** An element of a request. Its accessors refuse what Sage's schema refuses. */
export class Element {
  readonly name: string;
  readonly children: Element[] = [];
  readonly #attributes: string;
  text = "";

  constructor(name: string, attributes = "") {
    this.name = name;
    this.#attributes = attributes;
  }

  attribute(name: string): string | undefined {
    const value = new RegExp(`\\s${name}=(["'])(.*?)\\1`).exec(this.#attributes)?.[2];
    return value && decode(value);
  }

  all(name: string): Element[] {
    return this.children.filter((child) => child.name === name);
  }

  optional(name: string): Element | undefined {
    const [first, second] = this.all(name);
    if (second) throw unexpected(second);
    return first;
  }

  required(name: string): Element {
    const child = this.optional(name);
    if (!child)
      throw schemaError(`Element '${this.name}': Missing child element(s). Expected is ( ${name} ).`);
    return child;
  }

  /** Refuses any child that is not named. */
  allow(...names: string[]): this {
    const stranger = this.children.find((child) => !names.includes(child.name));
    if (stranger) throw unexpected(stranger);
    return this;
  }

  /** Refuses any child that is not named, or that is out of this order. */
  sequence(...names: string[]): this {
    let reached = 0;
    for (const child of this.children) {
      reached = names.indexOf(child.name, reached);
      if (reached < 0) throw unexpected(child);
    }
    return this;
  }
}

export const unexpected = ({ name }: Element) =>
  schemaError(`Element '${name}': This element is not expected.`);

function decode(text: string): string {
  return text.replace(/&(?:(\w+);|#(x[\da-fA-F]+|\d+);)?/g, (_, name = "", code?: string) => {
    const character = code ? String.fromCodePoint(Number(`0${code}`)) : ENTITIES[name];
    if (typeof character !== "string") throw schemaError("Fatal Error 68: xmlParseEntityRef: no name.");
    return character;
  });
}

/** A strict reader of its own, so that the connector's XML library is not the judge of its own output. */
export function parseRequest(source: string): Element {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that XML forbids
  if (/[\0-\x08\v\f\x0e-\x1f]/.test(source)) throw schemaError("Fatal Error 9: PCDATA invalid Char value.");
  const document = new Element("document");
  const ancestors: Element[] = [];
  let current = document;
  for (let position = 0; position < source.length; position = TOKEN.lastIndex) {
    TOKEN.lastIndex = position;
    const token = TOKEN.exec(source);
    if (!token) throw schemaError("Fatal Error 68: StartTag: invalid element name.");
    const [, closing, name, attributes, selfClosing, text] = token;
    if (text) current.text += decode(text);
    if (!name) continue;
    if (closing) {
      const parent = ancestors.pop();
      if (!parent || name !== current.name) {
        throw schemaError(`Fatal Error 76: Opening and ending tag mismatch: ${current.name} and ${name}.`);
      }
      current = parent;
      continue;
    }
    const element = new Element(name, attributes);
    current.children.push(element);
    if (selfClosing) continue;
    ancestors.push(current);
    current = element;
  }
  if (current !== document)
    throw schemaError(`Fatal Error 77: Premature end of data in tag ${current.name}.`);
  return document.allow("request").required("request");
}

export const escapeXml = (text: string) => text.replace(/[&<>"']/g, (character) => ESCAPES[character] ?? "");

/** Wraps markup that is already escaped. */
export function tag(name: string, markup: string, attributes: Record<string, string | number> = {}): string {
  const list = Object.entries(attributes).map(([key, value]) => ` ${key}="${escapeXml(`${value}`)}"`);
  return `<${name}${list.join("")}>${markup}</${name}>`;
}

/** One text element for each entry. Like Sage, it does not check that the names are legal. */
export function leaves(entries: Record<string, string | number | boolean | undefined>): string {
  return Object.entries(entries)
    .map(([name, value = ""]) => `<${name}>${escapeXml(`${value}`)}</${name}>`)
    .join("");
}
