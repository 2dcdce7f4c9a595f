// Reads XML into elements that know their place in the text. Offsets count UTF-16 units.

import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/xml";
import type { Span } from "../lines";

/** Its span runs from its name to its closing quote, and `inner` lies between the quotes. */
export interface Attribute extends Span {
  name: string;
  value: string;
  inner: Span;
}
export interface Tag extends Span {
  name: string;
  attributes: Attribute[];
  children: Tag[];
  parent?: Tag;
  /** What lies between its tags, unless it closes itself. */
  inner?: Span;
  xml: Xml;
}
export interface Xml {
  text: string;
  /** In the order of the text, so the root is first. */
  tags: Tag[];
  comments: Span[];
  /** Values and text, in which white space means something. */
  verbatim: Span[];
  /** Those that it declares. References to them are read, and written, as they stand. */
  entities: string[];
}

export class Malformed extends Error {
  constructor(
    message: string,
    readonly at: number,
  ) {
    super(message);
  }
}

const DEEPEST = 256;
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));

export function decode(raw: string): string {
  return raw.replace(/&(?:#x([\da-fA-F]+)|#(\d+)|(\w+));/g, (all, hex?: string, decimal?: string, name?: string) => {
    const code = hex ? parseInt(hex, 16) : Number(decimal);
    return name ? (ENTITIES.get(name) ?? all) : code <= 0x10ffff ? String.fromCodePoint(code) : all;
  });
}

/** Leaves out the characters that XML cannot hold. */
export const legal = (value: string): string => value.replace(/[^\t\n -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "");

export function escape({ entities }: Xml, value: string, quote = '"'): string {
  const marks: Record<string, string> = { "&": "&amp;", "<": "&lt;", [quote]: quote === '"' ? "&quot;" : "&apos;" };
  return legal(value).replace(/[&<"']/g, (mark, at: number, all: string) =>
    entities.some((name) => all.startsWith(`&${name};`, at)) ? mark : (marks[mark] ?? mark),
  );
}

export const valueOf = (tag: Tag | undefined, name: string): string =>
  tag?.attributes.find((it) => it.name === name)?.value ?? "";
export const ancestors = (tag: Tag): Tag[] => (tag.parent ? [tag.parent, ...ancestors(tag.parent)] : []);
export const holds = (outer: Span, inner: Span): boolean => outer.from <= inner.from && inner.to <= outer.to;

export function textOf({ inner, xml }: Tag): string {
  const pieces = xml.text.slice(inner?.from ?? 0, inner?.to ?? 0).split(/<!--[^]*?-->|<!\[CDATA\[([^]*?)\]\]>/);
  return pieces.map((piece: string | undefined, at) => (at % 2 ? (piece ?? "") : decode(piece ?? ""))).join("");
}

/** Throws `Malformed`. A lenient reading takes bare `<` and `&`, as BehaviorTree.CPP does. */
export function parseXml(text: string, isLenient = false): Xml {
  const entities = [...text.matchAll(/<!ENTITY\s+([^\s%]+)/g)].map((it) => it[1] ?? "");
  const xml: Xml = { text, tags: [], comments: [], verbatim: [], entities };
  const slice = (span: Span | null): string => (span ? text.slice(span.from, span.to) : "");
  const keep = ({ from, to }: Span, mayHoldMarks: boolean): void => {
    xml.verbatim.push({ from, to });
    const stray = mayHoldMarks ? -1 : text.slice(from, to).search(/<|&(?![\p{L}\p{N}_#.:-]+;)/u);
    if (stray >= 0) throw new Malformed("in XML, write &amp; for & and &lt; for <", from + stray);
  };
  const open = (node: SyntaxNode, parent: Tag | undefined, depth: number): Tag => {
    const [{ from, to }, first, last] = [node, node.firstChild ?? node, node.lastChild ?? node];
    const name = slice(first.getChild("TagName"));
    if (depth > DEEPEST) throw new Malformed(`elements nest more than ${DEEPEST} deep`, from);
    if (!parent && xml.tags.length) throw new Malformed("a file has only one outermost element", from);
    const tag: Tag = { from, to, name, attributes: [], children: [], parent, xml };
    if (last.name === "CloseTag") tag.inner = { from: first.to, to: last.from };
    parent?.children.push(tag);
    xml.tags.push(tag);
    return tag;
  };
  const attribute = (node: SyntaxNode, tag?: Tag): void => {
    const [name, inner] = [slice(node.firstChild), { from: (node.lastChild?.from ?? 0) + 1, to: node.to - 1 }];
    if (tag?.attributes.some((it) => it.name === name))
      throw new Malformed(`<${tag.name}> has ${name} twice`, node.from);
    keep(inner, isLenient);
    tag?.attributes.push({ from: node.from, to: node.to, name, value: decode(slice(inner)), inner });
  };
  // The grammar knows no DOCTYPE with declarations, and references are read here.
  const plain = text.replace(/<!DOCTYPE[^>[]*\[[^]*?\]\s*>/, (all) => " ".repeat(all.length)).replaceAll("&", "_");
  const stack: Tag[] = [];
  parser.parse(plain).iterate({
    enter({ name, type, from, to, node }) {
      const tag = stack.at(-1);
      if (name === "MissingCloseTag" || (type.isError && from === text.length && tag))
        throw new Malformed(`<${tag?.name}> is never closed`, tag?.from ?? from);
      if (name === "MismatchedCloseTag") throw new Malformed(`${slice(node)} closes nothing`, from);
      if (type.isError || (name === "StartCloseTag" && node.parent?.name !== "CloseTag"))
        throw new Malformed(text.trim() ? "this is not well-formed XML" : "the file is empty", from);
      if (name === "Element") stack.push(open(node, tag, stack.length));
      else if (name === "Attribute") attribute(node, tag);
      else if (name === "Comment") xml.comments.push({ from, to });
      else if (name === "Cdata" || (name === "Text" && plain.slice(from, to).trim()))
        keep({ from, to }, isLenient || name === "Cdata");
    },
    leave: ({ name }) => void (name === "Element" && stack.pop()),
  });
  if (!xml.tags.length) throw new Malformed("the file has no element", 0);
  return xml;
}
