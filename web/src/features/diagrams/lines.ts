// Places in a text, and the lines that they are on.

export interface Span {
  from: number;
  to: number;
}
export type Change = Span & { insert: string };

export const lineStart = (text: string, at: number): number => (at ? text.lastIndexOf("\n", at - 1) + 1 : 0);
export const startsLine = (text: string, at: number): boolean => !text.slice(lineStart(text, at), at).trim();
export const indentAt = (text: string, at: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, at), at))?.[0] ?? "";
