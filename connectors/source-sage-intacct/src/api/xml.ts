import { XMLParser } from "fast-xml-parser";

/** Markup that is known to be well formed. A plain string is always text, and is escaped. */
export interface Xml {
  readonly markup: string;
}

type Content = Xml | string | number | undefined;

/** An element. A name may be followed by attributes, so it must never hold a value from outside. */
export function element(name: string, ...content: Content[]): Xml {
  const inner = content.map((part) =>
    typeof part === "object" ? part.markup : escapeText(String(part ?? "")),
  );
  return { markup: `<${name}>${inner.join("")}</${name.split(" ")[0]}>` };
}

/** One element for each member that has a value, in order. */
export function elements(members: Record<string, Content>): Xml[] {
  return Object.entries(members).flatMap(([name, value]) =>
    value === undefined ? [] : element(name, value),
  );
}

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&apos;",
};

export function escapeText(text: string): string {
  // A parser would turn a raw carriage return into a line feed.
  return text.replace(/[&<>"'\r]/g, (character) => ENTITIES[character] ?? "&#13;");
}

/** A parsed element. Attributes are members that start with "@_". */
export type XmlNode = string | { [name: string]: XmlNode | XmlNode[] };

// Left to itself the parser would turn "00123" into 123, trim text and leave numeric entities alone.
const parser = new XMLParser({
  parseTagValue: false,
  trimValues: false,
  htmlEntities: true,
  ignoreAttributes: false,
  jPath: false,
});

/** Lenient, since Sage has sent illegal tag names and several roots. It does not notice a cut body. */
export function parseXml(text: string): XmlNode {
  return parser.parse(text);
}

/** Every element at the end of a path. */
export function all(node: XmlNode | undefined, ...path: string[]): XmlNode[] {
  let found: XmlNode[] = node === undefined ? [] : [node];
  for (const name of path)
    found = found.flatMap<XmlNode>((each) => (typeof each === "string" ? [] : (each[name] ?? [])));
  return found;
}

/** The text of the first element or attribute at the end of a path, or "". */
export function textAt(node: XmlNode | undefined, ...path: string[]): string {
  const [found = ""] = all(node, ...path);
  return typeof found === "string" ? found : textAt(found, "#text");
}

export function childNames(node: XmlNode | undefined): string[] {
  return typeof node === "object"
    ? Object.keys(node).filter((name) => name !== "#text" && !name.startsWith("@_"))
    : [];
}
