// Words for a bar or a mark: as much as fits and still means something, or none.

import type { Piece } from "./lanes";

/** The fewest letters that are worth showing of a part's name, and of a sentence. */
const [LEAST_OF_NAME, LEAST_OF_SENTENCE] = [7, 16];

/** Its starts that end with a whole word, the longest first. */
const startsOf = (text: string, least: number): string[] =>
  [...text.slice(0, 160).matchAll(/[\s,_-]+/g)]
    .flatMap(({ index }) => (index < least ? [] : `${text.slice(0, index)}…`))
    .reverse();

/** `heading` is the name at the left of its lane, which need not be said again. */
export function labelOf(
  { text, part, lane }: Pick<Piece, "text" | "part" | "lane">,
  heading: string,
  fits: (text: string) => boolean,
): string | undefined {
  const brief = text.replaceAll(/(?<= )[\w-]+=(?=\S)/g, "");
  const isNamedByLane = brief.startsWith(`${lane} `);
  const name = part && text.includes(part) ? part : undefined;
  const choices = [text, brief];
  if (isNamedByLane) choices.push(heading === lane ? brief.slice(lane.length + 1) : lane);
  // A part that has failed must not read as one that has run.
  if (name && text.endsWith(name)) choices.push(name, ...startsOf(name, LEAST_OF_NAME));
  return choices.find(fits) ?? startsOf(brief, LEAST_OF_SENTENCE).find(fits);
}
