import type { Text } from "@codemirror/state";

/** One change that turns `old` into `text`, and leaves their common start and end alone. */
export function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const most = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (from + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/** The offsets of a place. Its column counts characters, and an offset counts UTF-16 units. */
export function rangeOf(
  text: Text,
  { line, column = 1, length = 0 }: { line: number; column?: number; length?: number },
): { from: number; to: number } {
  const own = text.line(Math.max(1, Math.min(line, text.lines)));
  const offset = (count: number): number => own.from + [...own.text].slice(0, Math.max(0, count)).join("").length;
  return { from: offset(column - 1), to: offset(column - 1 + length) };
}
