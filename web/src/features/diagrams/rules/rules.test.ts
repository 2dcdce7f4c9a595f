import { ChangeSet, Text } from "@codemirror/state";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { builtInMinds, randomFrom } from "../../../../tests/minds";
import { Refusal } from "../refusal";
import { ranksOf, readRule, withClauses, withStart, writeRule } from "./clauses";
import { fill, readCondition, readStep, vocabularyOf } from "./phrases";
import { insert, move, oneLine, remarksIn, remove, retype, reword, sentencesOf } from "./sentences";

const applied = (text, changes) =>
  ChangeSet.of(changes, text.length)
    .apply(Text.of(text.split("\n")))
    .toString();
const VERBS = ["go", "shoot", "move"];

test("sentences end where the loader ends them", () => {
  const text = 'The x is 0.5. # a. b\nWhile calm:\n - Say "a. #b"! Wait\n\nFlee: run // c\n  far.';
  expect(sentencesOf(text).map((it) => `${it.kind} ${oneLine(it.text)}`)).toEqual([
    "value The x is 0.5",
    "heading While calm:",
    'rule Say "a. #b"',
    "rule Wait",
    "rule Flee: run far",
  ]);
});

test.each([
  ["When I see a person who is near and armed, shoot them", "and I see a person who is near and armed|then shoot them"],
  [
    "When I hear a noise, forget every noise and remember it",
    "and I hear a noise|then forget every noise|then remember it",
  ],
  [
    "Otherwise, when I see the way, with the lowest a and then the highest b, move that way",
    "and I see the way, with the lowest a and then the highest b|then move that way",
  ],
  [
    "Up (worth 2): if my room is a, b or c and my ammo is between 1 and 3, wait between 1 and 2 seconds then go there",
    "and my room is a, b or c|and my ammo is between 1 and 3|then wait between 1 and 2 seconds|then go there",
  ],
  [
    "When I am calm or when I see a rat, unless I am busy or I see a cat, hide",
    "and I am calm|or when I see a rat|unless I am busy|unless I see a cat|then hide",
  ],
  ['Every 5 seconds, say "one, then two"', 'and Every 5 seconds|then say "one, then two"'],
])("takes apart: %s", (text, parts) =>
  expect(
    readRule(text, VERBS)
      .clauses.map((it) => `${it.joint} ${it.text}`)
      .join("|"),
  ).toBe(parts),
);

test("a rule is written again with only the joints that it needs changed", () => {
  const rule = readRule("Otherwise, go there", VERBS);
  const guarded = withClauses(rule, [{ joint: "and", text: "I see a rat" }, ...rule.clauses]);
  expect(writeRule(guarded)).toBe("Otherwise, when I see a rat, go there");
  expect(writeRule(withStart(guarded, { lead: "", head: "Hunt: " }))).toBe("Hunt: when I see a rat, go there");
  const long = readRule("If I am calm; I see a rat,\n  go there and shoot it", VERBS);
  expect(writeRule(withClauses(long, long.clauses.toSpliced(1, 1)))).toBe("If I am calm,\n  go there and shoot it");
  expect(writeRule(withClauses(long, long.clauses.slice(2)))).toBe("Go there and shoot it");
});

test("priorities come before the file's order, and rivals share a rank", () => {
  const rules = ["Hide", "Or run", "(priority the top): go", "Otherwise, stop", "Wait"].map((it) =>
    readRule(it, VERBS),
  );
  expect(ranksOf(rules, new Map([["the top", "2"]]))).toEqual([3, 3, 1, 2, 4]);
});

test("clauses offer the world's names, and keep the rest as text", () => {
  const field = (name, type, words = []) => ({ name, type, words, isOptional: false });
  const role = {
    percepts: [{ name: "way", count: "many", attributes: [field("open", "flag"), field("ghost-distance", "number")] }],
    actions: [
      { name: "move", arguments: [field("direction", "word", ["north"])] },
      { name: "rest", arguments: [] },
    ],
  };
  const slots = (read, text) =>
    read(text, vocabularyOf([], role))
      .slots.map((it) => `${it.isFree ? "~" : ""}${text.slice(it.from, it.to)}`)
      .join("|");
  expect(
    slots(
      readCondition,
      "I see an open way whose ghost distance is more than the margin,\n with the lowest ghost-distance",
    ),
  ).toBe("see|an|~open|way|ghost distance|is more than|~the margin|lowest|ghost-distance");
  expect(slots(readCondition, "I see a way called the exit")).toBe("see|a|way|~called the exit");
  expect(slots(readStep, "move to north")).toBe("move|~north");
  expect(fill("Rest", readStep("Rest", vocabularyOf([], role)).slots[0], "move", role)).toBe("Move north");
});

test("remarks move with their rule, and outlast it", () => {
  const text = "# All.\n\n# A.\nHide. # Too.\nWhile calm:\n    Run, # far\n      then wait";
  const [hide, heading, run] = sentencesOf(text);
  expect(applied(text, move(text, hide, run))).toBe(
    "# All.\n\nWhile calm:\n    Run, # far\n      then wait.\n    # A.\n    Hide. # Too.",
  );
  expect(applied(text, remove(text, hide))).toContain("# A.\n# Too.\n\nWhile");
  expect(applied(text, reword(text, run, "Run"))).toContain("calm:\n    # far\n    Run");
  expect(applied(text, retype(text, heading, "Stop # here"))).toContain("\nStop. # here\n");
  for (const typed of ["Run. Hide", "Run # far", 'Say "x', "Run\n\nfar"])
    expect(() => reword(text, run, typed)).toThrow(Refusal);
});

const manual = fs.readFileSync(path.join(import.meta.dirname, "../../../../../docs/rules.md"), "utf8");
const examples = [...manual.matchAll(/```rules\n([^]*?)```/g)].map((it, at) => [`example ${at}`, it[1]]);

test.each([
  ...builtInMinds("rules"),
  ...examples,
  ["a crowded file", "Hide. Run. # a\n- # b\nWait\n\n* Go, // c\n far # d"],
])("random edits of %s keep its remarks and other sentences", (_, first) => {
  const pick = randomFrom(first.length);
  for (const { text } of sentencesOf(first).filter((it) => it.kind === "rule"))
    expect(writeRule(readRule(text, VERBS))).toBe(text);
  let text = first;
  for (let step = 0; step < 100; step++) {
    if (!sentencesOf(text).length || step % 10 === 0) text = first;
    const all = sentencesOf(text);
    const [words, one, other] = [all.map((it) => oneLine(it.text)), pick(all), pick([undefined, ...all])];
    const [at, to] = [all.indexOf(one), all.indexOf(other)];
    const [changes, expected] = pick([
      () => [remove(text, one), words.toSpliced(at, 1)],
      () => [insert(text, other, "Stop."), words.toSpliced(to + 1, 0, "Stop")],
      () => (one.kind === "rule" ? [reword(text, one, "Rest"), words.with(at, "Rest")] : [[], words]),
      () =>
        to === at || to === at - 1
          ? [[], words]
          : [move(text, one, other), words.toSpliced(at, 1).toSpliced(to < at ? to + 1 : to, 0, words[at])],
    ])();
    const next = applied(text, changes);
    expect(
      sentencesOf(next).map((it) => oneLine(it.text)),
      `${text}\n=>\n${next}`,
    ).toEqual(expected);
    expect(remarksIn(next).sort()).toEqual(remarksIn(text).sort());
    text = next;
  }
});
