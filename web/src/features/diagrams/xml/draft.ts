// Small edits to XML text, which add up to one change. Every byte that an edit has no need to touch stays.
//
// A comment directly above an element, or after it on its line, moves with it. Removing an element leaves its comments.

import { ChangeSet } from "@codemirror/state";
import { indentAt, lineStart, startsLine, type Change, type Span } from "../lines";
import { Refusal } from "../refusal";
import { ancestors, escape, holds, legal, parseXml, type Tag, type Xml } from "./parse";

/** An element to be written. */
export interface Fresh {
  name: string;
  attributes?: Record<string, string>;
  children?: Fresh[];
}
/** Among a parent's children: before one, or else last. */
export interface Spot {
  parent: Tag;
  before?: Tag;
}
/** Text that can be written at any indentation, and where its element starts in it. */
type Piece = (indent: string) => { text: string; start: number };

export const after = (tag: Tag): Spot => ({
  parent: tag.parent ?? tag,
  before: tag.parent?.children.find((it) => it.from > tag.from),
});
const SECTION = /^(\s*<!\[CDATA\[\s*)(?:(?!\]\]>)[^])*?(\s*\]\]>\s*)$/;
const isBlank = (text: string): boolean => !text.trim();
const quoted = (xml: Xml, value: string, quote = '"'): string =>
  escape(xml, value, quote).replaceAll("\n", "&#10;").replaceAll("\t", "&#9;");

/** What has been typed, as the name of an attribute or as an id. */
export function xmlName(typed: string): string {
  const name = typed.trim().replace(/\s+/g, "-");
  if (!/^[\p{L}_][\p{L}\p{M}\p{N}_.-]*$/u.test(name))
    throw new Refusal("A name starts with a letter, and has only letters, digits, _, - and .");
  return name;
}

/** The namespace of each prefix that holds at an element. */
function prefixesAt(tag: Tag): Map<string, string> {
  const all = [tag, ...ancestors(tag)].toReversed().flatMap((it) => it.attributes);
  return new Map(
    all.filter((it) => it.name.startsWith("xmlns:")).map((it) => [it.name.slice("xmlns:".length), it.value]),
  );
}

/** Its methods take an element from any stage of the draft, unless it has been moved or removed since. */
export class Draft {
  changes: ChangeSet;
  private readonly steps: { xml: Xml; changes: ChangeSet }[] = [];

  constructor(public xml: Xml) {
    this.changes = ChangeSet.empty(xml.text.length);
  }

  /** The element as it is by now. */
  now(tag: Tag): Tag {
    if (tag.xml === this.xml) return tag;
    const since = this.steps.slice(this.steps.findIndex((step) => step.xml === tag.xml));
    return this.at(since.reduce((at, step) => step.changes.mapPos(at, 1), tag.from));
  }

  /** No value removes the attribute. */
  set(tag: Tag, name: string, value: string | undefined): void {
    this.setAll([[tag, name, value]]);
  }

  setAll(settings: [tag: Tag, name: string, value: string | undefined][]): void {
    this.apply(settings.flatMap(([tag, name, value]) => this.setting(this.now(tag), name, value)));
  }

  /** A CDATA section stays one. Comments in the old text go before the new. */
  setText(old: Tag, text: string): void {
    const { inner, name, to } = this.now(old);
    const [, head, tail] = (inner && SECTION.exec(this.xml.text.slice(inner.from, inner.to))) ?? [];
    if (inner && head && tail)
      return this.apply([
        {
          from: inner.from + head.length,
          to: inner.to - tail.length,
          insert: legal(text.trim()).replaceAll("]]>", "]]]]><![CDATA[>"),
        },
      ]);
    const insert = escape(this.xml, text, "").replaceAll("]]>", "]]&gt;");
    this.apply([
      inner
        ? { ...inner, insert: this.commentsIn(inner).join("") + insert }
        : { from: to - 2, to, insert: `>${insert}</${name}>` },
    ]);
  }

  /** Changes what lies between its tags, as it is written. */
  rewrite(old: Tag, how: (written: string) => string): void {
    const { inner } = this.now(old);
    const written = inner && this.xml.text.slice(inner.from, inner.to);
    if (written && how(written) !== written) this.apply([{ ...inner, insert: how(written) }]);
  }

  rename(old: Tag, insert: string): void {
    const { from, inner, name } = this.now(old);
    this.apply([from + 1, ...(inner ? [inner.to + 2] : [])].map((from) => ({ from, to: from + name.length, insert })));
  }

  insert(spot: Spot, fresh: Fresh): Tag {
    const unit = this.unit();
    const write = ({ name, attributes = {}, children = [] }: Fresh, indent: string): string => {
      const head = `<${name}${Object.entries(attributes)
        .map(([key, value]) => ` ${key}="${quoted(this.xml, value)}"`)
        .join("")}`;
      const lines = children.map((child) => `\n${indent}${unit}${write(child, indent + unit)}`);
      return lines.length ? `${head}>${lines.join("")}\n${indent}</${name}>` : `${head}/>`;
    };
    return this.place(spot, (indent) => ({ text: write(fresh, indent), start: 0 }));
  }

  copy(old: Tag, spot: Spot): Tag {
    const tag = this.now(old);
    return this.place(spot, this.piece(tag, tag));
  }

  move(old: Tag, spot: Spot): Tag {
    const [tag, parent] = [this.now(old), this.now(spot.parent)];
    if (holds(tag, parent)) throw new Refusal("Nothing can be put inside itself");
    const before = spot.before && this.now(spot.before);
    if (parent === tag.parent && (before === tag || before === after(tag).before)) return tag;
    const piece = this.piece(tag, this.block(tag));
    this.cut(this.block(tag));
    const moved = this.place(spot, piece);
    this.close(tag.parent);
    const there = prefixesAt(this.now(moved));
    const used = tag.xml.tags.filter((it) => holds(tag, it)).flatMap((it) => [it, ...it.attributes]);
    for (const [prefix, space] of prefixesAt(tag))
      if (there.get(prefix) !== space && used.some((it) => it.name.startsWith(`${prefix}:`)))
        this.set(moved, `xmlns:${prefix}`, space);
    return this.now(moved);
  }

  remove(old: Tag): void {
    const tag = this.now(old);
    const [{ from, to }, indent] = [this.block(tag), this.indentAt(tag.from)];
    const comments = this.commentsIn({ from, to });
    // The empty line keeps them from being taken for the next element's.
    const gap =
      after(tag).before && this.startsLine(from) && /^[ \t]*\n[ \t]*\S/.test(this.xml.text.slice(to)) ? "\n" : "";
    if (comments.length)
      return this.apply([{ from, to, insert: comments.join(this.startsLine(from) ? `\n${indent}` : " ") + gap }]);
    this.cut(tag);
    this.close(tag.parent);
  }

  private apply(all: Change[]): void {
    if (!all.length) return;
    const changes = ChangeSet.of(all, this.xml.text.length);
    let [text, done] = ["", 0];
    changes.iterChanges((from, to, _from, _to, insert) => {
      text += this.xml.text.slice(done, from) + insert.toString();
      done = to;
    });
    this.steps.push({ xml: this.xml, changes });
    this.xml = parseXml(text + this.xml.text.slice(done), true);
    this.changes = this.changes.compose(changes);
  }

  private at(from: number): Tag {
    const tag = this.xml.tags.find((it) => it.from === from);
    if (!tag) throw new Error("the element is no longer there");
    return tag;
  }

  private setting(tag: Tag, name: string, value: string | undefined): Change[] {
    const { text } = this.xml;
    const old = tag.attributes.find((it) => it.name === name);
    if (value === old?.value) return [];
    if (value === undefined)
      return old ? [{ from: text.slice(0, old.from).trimEnd().length, to: old.to, insert: "" }] : [];
    if (old) {
      const isOnLines = text.slice(old.from, old.to).includes("\n");
      return [{ ...old.inner, insert: (isOnLines ? escape : quoted)(this.xml, value, text[old.inner.to]) }];
    }
    const last = tag.attributes.at(-1);
    const [end, quote] = [last?.to ?? tag.from + 1 + tag.name.length, last ? text[last.inner.to] : '"'];
    const space = last && this.startsLine(last.from) ? `\n${this.indentAt(last.from)}` : " ";
    return [{ from: end, to: end, insert: `${space}${name}=${quote}${quoted(this.xml, value, quote)}${quote}` }];
  }

  private startsLine = (at: number): boolean => startsLine(this.xml.text, at);
  private indentAt = (at: number): string => indentAt(this.xml.text, at);

  private commentsIn(span: Span): string[] {
    return this.xml.comments.filter((it) => holds(span, it)).map((it) => this.xml.text.slice(it.from, it.to));
  }

  /** The file's own step of indentation. */
  private unit(): string {
    const child = this.xml.tags.find((tag) => tag.parent && this.startsLine(tag.from));
    return (child?.parent && this.indentAt(child.from).slice(this.indentAt(child.parent.from).length)) || "  ";
  }

  /** An element with its comments. */
  private block({ from, to }: Tag): Span {
    const { text, comments } = this.xml;
    for (const it of comments.toReversed())
      if (it.to <= from && this.startsLine(it.from) && /^[ \t]*\n?[ \t]*$/.test(text.slice(it.to, from)))
        from = it.from;
    for (const it of comments) if (it.from >= to && /^[ \t]*$/.test(text.slice(to, it.from))) to = it.to;
    return { from, to };
  }

  private piece(tag: Tag, { from, to }: Span): Piece {
    const [{ text, verbatim }, old] = [this.xml, this.indentAt(tag.from)];
    const shift = (start: number, end: number, indent: string): string =>
      text
        .slice(start, end)
        .replace(new RegExp(`\n${old}(?!\n)`, "g"), (all, at: number) =>
          verbatim.some((it) => it.from <= start + at && start + at < it.to) ? all : `\n${indent}`,
        );
    return (indent) => ({ text: shift(from, to, indent), start: shift(from, tag.from, indent).length });
  }

  /** Takes its lines too if it has them to itself, and an empty line that would be left over. */
  private cut({ from, to }: Span): void {
    const { text } = this.xml;
    const rest = /^[ \t]*\n([ \t]*\n|[ \t]*(?=<\/))?/.exec(text.slice(to));
    if (!rest || !this.startsLine(from)) return this.apply([{ from, to, insert: "" }]);
    const [start, end] = [lineStart(text, from), text.indexOf("\n", to) + 1];
    const isSpare = rest[1] !== undefined && text.endsWith("\n\n", start);
    this.apply([{ from: isSpare ? start - 1 : start, to: end, insert: "" }]);
  }

  /** Writes an element that has become empty as `<a/>`. */
  private close(old: Tag | undefined): void {
    const tag = old?.parent && this.now(old);
    if (tag?.inner && isBlank(this.xml.text.slice(tag.inner.from, tag.inner.to)))
      this.apply([{ from: tag.inner.from - 1, to: tag.to, insert: "/>" }]);
  }

  private place(spot: Spot, piece: Piece): Tag {
    const [parent, before] = [this.now(spot.parent), spot.before && this.now(spot.before)];
    const put = (from: number, to: number, lead: string, indent: string, tail: string): Tag => {
      const { text, start } = piece(indent);
      this.apply([{ from, to, insert: lead + text + tail }]);
      return this.at(from + lead.length + start);
    };
    const [{ inner, to, name }, outer] = [parent, this.indentAt(parent.from)];
    if (before) {
      const { from } = this.block(before);
      const indent = this.indentAt(from);
      return put(from, from, "", indent, this.startsLine(from) ? `\n${indent}` : "");
    }
    const sibling = parent.children.findLast((it) => this.startsLine(it.from));
    const indent = sibling ? this.indentAt(sibling.from) : outer + this.unit();
    if (!inner)
      return put(this.xml.text.slice(0, to - 2).trimEnd().length, to, `>\n${indent}`, indent, `\n${outer}</${name}>`);
    const end = this.xml.text.slice(0, inner.to).trimEnd().length;
    const isApart = !parent.children.length && this.xml.comments.some((it) => it.to === end);
    if (this.startsLine(inner.to)) return put(end, end, `${isApart ? "\n" : ""}\n${indent}`, indent, "");
    return end === inner.from ? put(end, inner.to, `\n${indent}`, indent, `\n${outer}`) : put(end, end, "", indent, "");
  }
}
