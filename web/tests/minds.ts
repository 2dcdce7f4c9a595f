// For the editors' property tests.

import fs from "node:fs";
import path from "node:path";

const scenarios = path.resolve(import.meta.dirname, "../../scenarios");

/** The name and text of each built-in mind of a format. */
export function builtInMinds(extension: string) {
  const names = fs
    .readdirSync(scenarios, { recursive: true, encoding: "utf8" })
    .filter((it) => it.endsWith(`.${extension}`));
  return names.sort().map((name) => [name, fs.readFileSync(path.join(scenarios, name), "utf8")]);
}

/** Picks from lists, the same way for the same seed. */
export function randomFrom(seed: number) {
  return <T>(all: T[]) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return all[Math.floor((seed / 2 ** 32) * all.length)];
  };
}
