import { classHighlighter, highlightTree } from "@lezer/highlight";
import { expect, test } from "vitest";
import { languageOf } from "./languages";

test.each([
  ["lisp", "#| a\nb |# =goal>", "=goal>", "typeName"],
  ["LISP", '"a\n; b" x', '; b"', "string"],
  ["soar", "(<s> ^name |#|)", "|#|", "string"],
  ["prs", "(Visual ?it)", "?it", "variableName"],
  ["hddl", "(:task t) ; x", "; x", "comment"],
  ["talker", "rule Ruler {}", "rule", "keyword"],
  ["rules", "Whenever. When", "When", "keyword"],
  ["csv", "a1,2.5", "2.5", "number"],
  ["xml", "<go/>", "go", "typeName"],
  ["scxml", "<!--x-->", "<!--x-->", "comment"],
  ["lua", "local x", "local", "keyword"],
  ["py", "def f(): 1", "def", "keyword"],
  ["toml", "a = 1", "1", "number"],
])("in .%s, %j has %j as a %s", (extension, text, piece, style) => {
  const found = [];
  highlightTree(languageOf(`a.${extension}`).language.parser.parse(text), classHighlighter, (from, to, own) =>
    found.push([text.slice(from, to), own]),
  );
  expect(found).toContainEqual([piece, `tok-${style}`]);
});
