import "./editor.css";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { category } from "../app/theme";
import { languageOf } from "./languages";

const style = HighlightStyle.define([
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.keyword, tags.processingInstruction], color: category(3) },
  { tag: [tags.typeName, tags.tagName, tags.standard(tags.variableName)], color: category(0) },
  { tag: [tags.string, tags.attributeValue], color: category(2) },
  { tag: [tags.number, tags.atom, tags.bool, tags.character], color: category(4) },
  { tag: [tags.propertyName, tags.attributeName], color: category(1) },
  { tag: tags.variableName, color: category(6) },
  { tag: tags.angleBracket, color: "var(--muted)" },
]);

/** What any view of a file's text needs: its colours, and leave from the page's policy to write style sheets. */
export function look(file: string): Extension {
  const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
  return [EditorView.cspNonce.of(nonce), syntaxHighlighting(style), languageOf(file) ?? []];
}
