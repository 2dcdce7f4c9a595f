// Splits a file of rules into sentences as its loader does, and edits them whole. No edit loses a remark.

import { difference } from "../../../documents/text";
import { indentAt, lineStart, startsLine, type Change, type Span } from "../lines";
import { Refusal } from "../refusal";

export interface Sentence extends Span {
  kind: "rule" | "heading" | "value" | "start";
  /** Without its full stop, but with a heading's colon. Remarks in the middle of it are part of it. */
  text: string;
  /** Where its full stop ends. With none, it is `to`. */
  end: number;
  /** With the remarks directly above it and after it on its line, and any bullet. */
  block: Span;
}

const PIECES = /(?:#|\/\/).*|["“”„][^"“”\n]*["“”]?|`[^`\n]*`?|\n(?=[^\S\n]*\n)|\d*\.\d+|[\p{L}\p{N}_]+|\S/gu;
const isRemark = (piece: string): boolean => /^(#|\/\/)/.test(piece);
export const remarksIn = (text: string): string[] => (text.match(PIECES) ?? []).filter(isRemark);
/** The same length of text, with spaces for its remarks. */
export const blanked = (text: string): string =>
  text.replace(PIECES, (piece) => (isRemark(piece) ? " ".repeat(piece.length) : piece));
/** Also hides what is in quotes, so that no word in them is taken for the language's. */
export const masked = (text: string): string =>
  blanked(text).replace(PIECES, (piece) => (/^["“”„`]/.test(piece) ? "_".repeat(piece.length) : piece));
export const oneLine = (text: string): string =>
  blanked(text)
    .trim()
    .replace(/\s*\n\s*/g, " ");

export function sentencesOf(file: string): Sentence[] {
  const all: Sentence[] = [];
  let open: Span | undefined;
  const close = (end?: number): void => {
    if (!open) return;
    const [{ from, to }, text, floor] = [open, file.slice(open.from, open.to), all.at(-1)?.block.to ?? 0];
    const words = masked(text);
    const kind = /^(while|always)\b[^]*:$/i.test(words)
      ? "heading"
      : /^(the|my)\b[^:]*$/i.test(words)
        ? "value"
        : /^i\s+start\b/i.test(words)
          ? "start"
          : "rule";
    // A character before the start tells the beginning of a line from the end of the last sentence.
    const before = (floor ? "." : "\n") + file.slice(floor, from);
    const lead = /\n[ \t]*((?:(?:#|\/\/).*\n[ \t]*)*[-*•– \t]*)$/.exec(before)?.[1] ?? "";
    const tail = /^[ \t]*(#|\/\/).*/.exec(file.slice(end ?? to))?.[0] ?? "";
    all.push({
      from,
      to,
      kind,
      text,
      end: end ?? to,
      block: { from: from - lead.length, to: (end ?? to) + tail.length },
    });
    open = undefined;
  };
  for (const { 0: piece, index } of file.matchAll(PIECES)) {
    if (piece === "\n") close();
    else if (piece === "." || piece === "!") close(index + 1);
    else if (!isRemark(piece) && (open || !"-*•–".includes(piece))) {
      open = { from: open?.from ?? index, to: index + piece.length };
      if (piece === ":" && /^(while|always)\b/i.test(file.slice(open.from, open.to))) close();
    }
  }
  close();
  return all;
}

const stopFor = (sentence: Sentence): string =>
  sentence.end === sentence.to && sentence.kind !== "heading" ? "." : "";

/** Gives a sentence other words. A remark in the middle that they leave out goes above it. */
export function reword(file: string, sentence: Sentence, text: string): Change[] {
  const [read, ...more] = sentencesOf(`${text}${sentence.kind === "heading" ? "" : " ."}`);
  if (more.length || read?.text !== text)
    throw new Refusal("That would end the sentence early. Put text that has a full stop or # in double quotes.");
  const lost = remarksIn(sentence.text);
  for (const remark of remarksIn(text)) if (lost.includes(remark)) lost.splice(lost.indexOf(remark), 1);
  const lead = /[-*•– \t]*$/.exec(file.slice(sentence.block.from, sentence.from))?.[0] ?? "";
  const [at, { from, to, insert }] = [sentence.from - lead.length, difference(sentence.text, text)];
  const isFirst = startsLine(file, at);
  const above = lost.map((remark) => `${indentAt(file, sentence.from)}${remark}\n`).join("");
  const start = isFirst ? lineStart(file, at) : at;
  return [
    { from: start, to: start, insert: above && !isFirst ? `\n${above}` : above },
    { from: sentence.from + from, to: sentence.from + to, insert },
  ];
}

/** Takes its lines too if it has them to itself, and an empty line that would be left over. */
function cut(file: string, { from, to }: Span): Change {
  const rest = /^[ \t]*(\n|$)/.exec(file.slice(to));
  if (!rest || !startsLine(file, from)) return { from, to, insert: "" };
  const [start, end] = [lineStart(file, from), to + rest[0].length];
  if (!start) return { from: 0, to: file[end] === "\n" ? end + 1 : end, insert: "" };
  return {
    from: file.endsWith("\n\n", start) && (file[end] ?? "\n") === "\n" ? start - 1 : start,
    to: end,
    insert: "",
  };
}

/** Its remarks stay, apart from the next sentence. */
export function remove(file: string, { block }: Sentence): Change[] {
  const remarks = remarksIn(file.slice(block.from, block.to));
  const gap = /^[ \t]*(\n[ \t]*\n|\n?$)/.test(file.slice(block.to)) ? "" : "\n";
  return [
    remarks.length ? { ...block, insert: remarks.join(`\n${indentAt(file, block.from)}`) + gap } : cut(file, block),
  ];
}

/** Puts lines after a sentence, or else before the first. */
export function insert(file: string, previous: Sentence | undefined, lines: string): Change[] {
  const first = sentencesOf(file)[0];
  if (!previous) {
    const at = first ? lineStart(file, first.block.from) : file.length;
    return [
      {
        from: at,
        to: at,
        insert: first
          ? `${lines}\n\n`
          : `${file.trim() && !file.endsWith("\n\n") ? "\n\n".slice(+file.endsWith("\n")) : ""}${lines}\n`,
      },
    ];
  }
  const isHeading = /^(while|always)\b.*:$/is.test(oneLine(lines));
  const indent = isHeading
    ? ""
    : indentAt(file, previous.block.from) +
      (previous.kind === "heading" && /^while/i.test(previous.text) ? "    " : "");
  const isSpaced =
    isHeading ||
    (previous.kind !== "heading" &&
      file.endsWith("\n\n", lineStart(file, previous.block.from)) &&
      /^[ \t]*(\n[ \t]*\n|\n?$)/.test(file.slice(previous.block.to)));
  const tail = /^[ \t]*(\n|$)/.test(file.slice(previous.block.to)) ? "" : "\n";
  const text = `${isSpaced ? "\n\n" : "\n"}${lines.replace(/^(?=.)/gm, indent)}${tail}`;
  return [
    { from: previous.to, to: previous.to, insert: stopFor(previous) },
    { from: previous.block.to, to: previous.block.to, insert: text },
  ];
}

export function move(file: string, sentence: Sentence, previous: Sentence | undefined): Change[] {
  const { block, to } = sentence;
  const lines = file.slice(block.from, to) + stopFor(sentence) + file.slice(to, block.to);
  return [...insert(file, previous, lines.replaceAll(`\n${indentAt(file, block.from)}`, "\n")), cut(file, block)];
}

/** Puts whatever has been typed in a sentence's place, and ends it if it is left open. */
export function retype(file: string, sentence: Sentence, typed: string): Change[] {
  const last = sentencesOf(typed).at(-1);
  if (!last && !typed.trim()) return remove(file, sentence);
  const text = (last ? typed.slice(0, last.to) + stopFor(last) + typed.slice(last.to) : typed).trim();
  const isCut =
    remarksIn(text.slice(text.lastIndexOf("\n") + 1)).length && !/^[ \t]*(\n|$)/.test(file.slice(sentence.end));
  return [{ from: sentence.from, to: sentence.end, insert: isCut ? `${text}\n` : text }];
}
