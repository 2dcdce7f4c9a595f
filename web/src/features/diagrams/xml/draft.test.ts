import { Text } from "@codemirror/state";
import { expect, test } from "vitest";
import { after, Draft } from "./draft";
import { Malformed, parseXml, textOf, valueOf } from "./parse";

/** Edits by the names of elements, and checks that the draft's one change gives its text. */
function edited(text, change) {
  const draft = new Draft(parseXml(text));
  change(draft, Object.fromEntries(draft.xml.tags.map((tag) => [tag.name, tag])));
  expect(draft.changes.apply(Text.of(text.split("\n"))).toString()).toBe(draft.xml.text);
  return draft.xml.text;
}

test.each([
  [
    "keeps quotes and spacing",
    `<r a = 'x'  b="y"/>`,
    (d, { r }) => d.set(r, "a", `<'&">`),
    `<r a = '&lt;&apos;&amp;">'  b="y"/>`,
  ],
  [
    "adds an attribute in the style of the last",
    `<r a='1'\n   b='2'/>`,
    (d, { r }) => d.set(r, "c", "x\ny"),
    `<r a='1'\n   b='2'\n   c='x&#10;y'/>`,
  ],
  ["leaves a value that is the same", `<r a="&#65;&gt;"/>`, (d, { r }) => d.set(r, "a", "A>"), `<r a="&#65;&gt;"/>`],
  ["removes an attribute", `<r a="1" b="2"/>`, (d, { r }) => d.set(r, "a", undefined), `<r b="2"/>`],
  [
    "opens an element with the file's indentation",
    "<r>\n\t<a />\n</r>",
    (d, { a }) => d.insert({ parent: a }, { name: "b" }),
    "<r>\n\t<a>\n\t\t<b/>\n\t</a>\n</r>",
  ],
  ["keeps one line as one", "<r><a/></r>", (d, { r }) => d.insert({ parent: r }, { name: "b" }), "<r><a/><b/></r>"],
  [
    "inserts above an element's comment",
    "<r>\n  <!-- a -->\n  <a/>\n</r>",
    (d, { r, a }) => d.insert({ parent: r, before: a }, { name: "b" }),
    "<r>\n  <b/>\n  <!-- a -->\n  <a/>\n</r>",
  ],
  [
    "moves its own comments, and no heading or neighbour's",
    "<r>\n  <!-- heading -->\n\n  <z/> <!-- z -->\n  <!-- a -->\n  <a/> <!-- too -->\n  <b/>\n</r>",
    (d, { a, b }) => d.move(a, { parent: b }),
    "<r>\n  <!-- heading -->\n\n  <z/> <!-- z -->\n  <b>\n    <!-- a -->\n    <a/> <!-- too -->\n  </b>\n</r>",
  ],
  [
    "indents what it moves, but for text and values",
    '<r>\n  <a v="1\n  2">\n    <s>x\n  y</s>\n  </a>\n  <b/>\n</r>',
    (d, { a, b }) => d.move(a, { parent: b }),
    '<r>\n  <b>\n    <a v="1\n  2">\n      <s>x\n  y</s>\n    </a>\n  </b>\n</r>',
  ],
  ["reorders", "<r>\n  <a/>\n  <b/>\n</r>", (d, { a, b }) => d.move(a, after(b)), "<r>\n  <b/>\n  <a/>\n</r>"],
  ["closes what it empties", "<r>\n  <a>\n    <b/>\n  </a>\n</r>", (d, { b }) => d.remove(b), "<r>\n  <a/>\n</r>"],
  [
    "leaves the comments of what it removes, apart from the next element",
    "<r>\n  <!-- a -->\n  <a>\n    <!-- in -->\n  </a>\n  <b/>\n</r>",
    (d, { a }) => d.remove(a),
    "<r>\n  <!-- a -->\n  <!-- in -->\n\n  <b/>\n</r>",
  ],
  [
    "keeps a CDATA section",
    "<r><s><![CDATA[\n  a < b\n]]></s></r>",
    (d, { s }) => d.setText(s, "a && b[c[0]]>1"),
    "<r><s><![CDATA[\n  a && b[c[0]]]]><![CDATA[>1\n]]></s></r>",
  ],
  [
    "keeps a reference to the file's own entity",
    '<!DOCTYPE r [<!ENTITY low "2">]><r a="x > &low;"/>',
    (d, { r }) => d.set(r, "a", `${valueOf(r, "a")} && &no;`),
    '<!DOCTYPE r [<!ENTITY low "2">]><r a="x > &low; &amp;&amp; &amp;no;"/>',
  ],
  [
    "takes along the prefixes that a moved element uses",
    '<r><a xmlns:q="Q" xmlns:z="Z"><b><q:c/></b></a></r>',
    (d, { r, b }) => d.move(b, { parent: r }),
    '<r><a xmlns:q="Q" xmlns:z="Z"/><b xmlns:q="Q"><q:c/></b></r>',
  ],
  [
    "escapes text",
    "<r><s><!-- c -->old</s></r>",
    (d, { s }) => d.setText(s, "a<b ]]> &"),
    "<r><s><!-- c -->a&lt;b ]]&gt; &amp;</s></r>",
  ],
])("%s", (_, text, change, expected) => expect(edited(text, change)).toBe(expected));

test.each([
  "",
  "<r>",
  "<r><a></r>",
  "<r></a></r>",
  "<r a=1/>",
  '<r a="1" a="2"/>',
  '<r a="<"/>',
  '<r a="x && y"/>',
  "<r/><s/>",
  "<r><!-- </r>",
  '<r a="/>',
  "<a>".repeat(300) + "</a>".repeat(300),
])("refuses malformed text %#", (text) => expect(() => parseXml(text)).toThrow(Malformed));

test("reads what the loaders read", () => {
  expect(valueOf(parseXml('<r a="x < 1 && y &amp; &#x41;"><!-- a -- b --></r>', true).tags[0], "a")).toBe(
    "x < 1 && y & A",
  );
  const text = '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e "x">]><r>&lt;<![CDATA[&lt;]]></r>';
  expect(textOf(parseXml(text).tags[0])).toBe("<&lt;");
});
