// Small pieces of English that every screen needs.

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
/** A metric's or a parameter's name, as words. */
export const spaced = (name: string): string => name.replaceAll("_", " ");
export const plural = (noun: string): string => (noun === "series" ? noun : `${noun}s`);
export const counted = (many: number, noun: string): string =>
  `${many.toLocaleString("en")} ${many === 1 ? noun : plural(noun)}`;

/** Whether a text has every word of a search. */
export function matching(search: string): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
