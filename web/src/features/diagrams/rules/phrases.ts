// The choices that a condition or a step offers, from the world's interface and the file's own names.

import type { Action, Field, Percept, Role } from "../../../api/types";
import type { Span } from "../lines";
import { masked, oneLine, type Sentence } from "./sentences";

export interface Vocabulary {
  role?: Role;
  modes: string[];
  values: string[];
  memories: string[];
}
/** Words of a clause that can be changed: to one of `choices`, or if it `isFree` to anything. */
export interface Slot extends Span {
  label: string;
  choices: string[];
  isFree?: boolean;
}
export interface Phrase {
  slots: Slot[];
  /** What can be added to its end. */
  details: string[];
  /** Where its last detail starts. */
  lastDetail?: number;
}

export const spaced = (name: string): string => name.toLowerCase().replace(/[-_]/g, " ");
const article = (name: string): string => `${/^[aeiou]/.test(name) ? "an" : "a"} ${name}`;
const anyOf = (names: string[]): string =>
  names
    .toSorted((a, b) => b.length - a.length)
    .map((it) => it.replace(/[^\p{L}\p{N} ]/gu, "\\$&").replaceAll(" ", "[-_\\s]+"))
    .join("|") || "(?!)";
const COMPARISONS = [
  "is",
  "is not",
  "is above",
  "is below",
  "is at least",
  "is at most",
  "is more than",
  "is less than",
  "includes",
];
const SENSES = ["see", "hear", "get", "remember", "lose sight of"];
const TIMES = ["500 ms", "1 second", "5 seconds", "30 seconds"];

export function vocabularyOf(sentences: Sentence[], role?: Role): Vocabulary {
  const find = (pattern: RegExp): string[] => [
    ...new Set(
      sentences.flatMap((it) => [...oneLine(it.text).toLowerCase().matchAll(pattern)].map((match) => match[1] ?? "")),
    ),
  ];
  return {
    role,
    modes: find(/(?:\bbecome|^while(?: i am)?|^i start(?: out)?(?: as)?) ([\w-]+)/g),
    values: find(/^(the [^,:]+?) (?:is|are|starts at) [^,]*$/g),
    memories: find(/\bremember (?:it|them) as an? ([\w-]+)/g),
  };
}

const ownOf = (role?: Role): Percept | undefined => {
  const ones = role?.percepts.filter((it) => it.count === "one") ?? [];
  return ones.find((it) => ["self", "me"].includes(it.name)) ?? ones[0];
};
/** Each attribute that a rule can name with no thing in mind. */
const subjectsOf = (role?: Role): Map<string, Field> =>
  new Map(
    role?.percepts
      .filter((it) => it.count === "one")
      .flatMap((kind) =>
        kind.attributes.map((it): [string, Field] => [
          `${kind === ownOf(role) ? "my" : `the ${spaced(kind.name)}'s`} ${spaced(it.name)}`,
          it,
        ]),
      ),
  );
const thingsOf = (role?: Role): Percept[] => role?.percepts.filter((it) => it.count !== "one") ?? [];
const firstValue = (field: Field): string =>
  field.words[0] ??
  { number: "1", flag: "true", link: "it", text: '"text"', word: "it", any: "1", array: "it" }[field.type];
const testOf = (field: Field): string =>
  field.type === "number"
    ? "is above 0"
    : field.words.length || field.type === "flag"
      ? `is ${firstValue(field)}`
      : "is known";

function valuesFor(field: Field | undefined, { role, values }: Vocabulary): string[] {
  const own = [...subjectsOf(role)].filter(([, it]) => !field || it.type === field.type).map(([name]) => name);
  return [
    ...(field?.words ?? []),
    ...(field?.type === "flag" ? ["true", "false"] : field?.type === "number" ? values : ["it", "there"]),
    ...own,
  ];
}

function callOf({ name, arguments: fields }: Action): string {
  const needed = fields.filter((it) => !it.isOptional);
  const given = needed.map((it) => (needed.length > 1 ? `with ${spaced(it.name)} ${firstValue(it)}` : firstValue(it)));
  return `${spaced(name)} ${given.join(" and ")}`.trim();
}

/** Ready conditions, by their groups. */
export function conditionsFor({ role, modes, values, memories }: Vocabulary): Record<string, string[]> {
  const names = (isEvent: boolean): string[] =>
    thingsOf(role)
      .filter((it) => (it.count === "event") === isEvent)
      .map((it) => spaced(it.name));
  return {
    Senses: [
      ...names(false).flatMap((it) => [`I see ${article(it)}`, `I see no ${it}`]),
      ...names(true).map((it) => `I hear ${article(it)}`),
    ],
    Values: [
      ...[...subjectsOf(role)].map(([name, field]) => `${name} ${testOf(field)}`),
      ...values.map((it) => `${it} is above 0`),
    ],
    Memory: [...names(true), ...names(false), ...memories].map((it) => `I remember ${article(it)}`),
    Doing: [
      ...[...modes, "idle", "busy"].map((it) => `I am ${it}`),
      ...(role?.actions ?? []).map((it) => `I fail to ${spaced(it.name)}`),
    ],
    Time: ["every 5 seconds", "after 10 seconds", "only once", "50% of the time"],
  };
}

export function stepsFor({ role, modes, values }: Vocabulary): Record<string, string[]> {
  return {
    Actions: (role?.actions ?? []).map(callOf),
    Mind: [
      "remember it",
      "forget it",
      ...(modes.length ? modes : ["alert"]).map((it) => `become ${it}`),
      ...values.flatMap((it) => [`set ${it} to 0`, `add 1 to ${it}`]),
      "take a reward of 1",
      "take a penalty of 1",
    ],
    Other: ["wait 1 second", "do nothing", "stop"],
  };
}

type Offer = Omit<Slot, "from" | "to">;
const pick = (label: string, choices: string[]): Offer => ({ label, choices });
const free = (label: string, choices: string[] = []): Offer => ({ label, choices, isFree: true });

/** Reads a clause from its start, one pattern after another. Each of a pattern's groups becomes a slot. */
class Scanner {
  at = 0;
  readonly slots: Slot[] = [];
  private readonly words: string;

  constructor(text: string) {
    this.words = masked(text);
  }

  take(pattern: string, offers: (...groups: string[]) => Offer[] = () => []): string[] | undefined {
    const match = new RegExp(`^(?:${pattern.replaceAll(" ", "\\s+")})(?![\\w-])`, "dis").exec(
      this.words.slice(this.at),
    );
    if (!match) return undefined;
    const groups = match.slice(1).map((it) => spaced(oneLine(it ?? "")));
    offers(...groups).forEach((offer, at) => {
      const [from, to] = match.indices?.[at + 1] ?? [];
      if (from !== undefined && to !== undefined && to > from)
        this.slots.push({ ...offer, from: this.at + from, to: this.at + to });
    });
    this.at += match[0].length;
    return groups;
  }

  /** Whatever is left stays text. */
  finish(details: string[] = [], lastDetail?: number): Phrase {
    this.take("\\s*(\\S.*)$", () => [free(this.at ? "More words" : "Words")]);
    return { slots: this.slots, details, lastDetail };
  }
}

/** A value runs to the next detail. */
const VALUE = "(.+?)(?=,?\\s+(?:and\\s+)?(?:whose|who|with)\\s|$)";

function thing(scanner: Scanner, kind: Percept | undefined, vocabulary: Vocabulary): Phrase {
  const fields = kind?.attributes ?? [];
  const names = (test: (field: Field) => boolean): string[] => fields.filter(test).map((it) => spaced(it.name));
  const [all, flags, numbers] = [
    names(() => true),
    names((it) => it.type === "flag"),
    names((it) => it.type === "number"),
  ];
  const qualities = flags.flatMap((it) => [it, `not ${it}`]);
  let [lastDetail, last]: [number | undefined, string] = [undefined, ""];
  for (;;) {
    const start = scanner.at;
    if (
      scanner.take(
        `(?:,? (?:and )?(?:who|which|that) is|${last === "quality" ? " and" : "(?!)"}) (${anyOf(qualities)})`,
        () => [pick("Quality", qualities)],
      )
    )
      last = "quality";
    else if (
      scanner.take(`,? (?:and )?whose (${anyOf(all)}) (${anyOf(COMPARISONS)}) ${VALUE}`, (name) => [
        pick("Attribute", all),
        pick("Comparison", COMPARISONS),
        free(
          "Value",
          valuesFor(
            fields.find((it) => spaced(it.name) === name),
            vocabulary,
          ),
        ),
      ])
    )
      last = "test";
    else if (
      scanner.take(`,? (?:with|and then) the (lowest|highest) (${anyOf(all)})`, () => [
        pick("Order", ["lowest", "highest"]),
        pick("Ranked by", numbers),
      ])
    )
      last = "rank";
    else break;
    lastDetail = start;
  }
  const ranks = numbers.flatMap((it) =>
    ["lowest", "highest"].map((end) => `${last === "rank" ? " and then" : last ? ", with" : " with"} the ${end} ${it}`),
  );
  const tests = fields.map((it) => {
    if (it.type !== "flag" || last === "test") return `${last ? " and" : ""} whose ${spaced(it.name)} ${testOf(it)}`;
    return `${last ? " and" : " who is"} ${spaced(it.name)}`;
  });
  const isWhole = !!scanner.take("$");
  return scanner.finish(isWhole ? [...(last === "rank" ? [] : tests), ...ranks] : [], isWhole ? lastDetail : undefined);
}

export function readCondition(text: string, vocabulary: Vocabulary): Phrase {
  const [scanner, { role, modes, values, memories }] = [new Scanner(text), vocabulary];
  const [subjects, kinds] = [subjectsOf(role), [...thingsOf(role).map((it) => spaced(it.name)), ...memories]];
  const [named, actions] = [[...subjects.keys(), ...values], role?.actions.map((it) => spaced(it.name)) ?? []];
  const seen = scanner.take(
    `i (${anyOf(SENSES)}) (an?|no|the|another) (?:([\\w-]+) )??(${anyOf(kinds)})`,
    (_sense, _amount, _quality, kind) => [
      pick("Sense", SENSES),
      pick("How many", ["a", "an", "no", "the", "another"]),
      free(
        "Quality",
        thingsOf(role)
          .find((it) => spaced(it.name) === kind)
          ?.attributes.flatMap((it) => (it.type === "flag" ? [spaced(it.name)] : [])) ?? [],
      ),
      pick("Thing", kinds),
    ],
  );
  if (seen)
    return thing(
      scanner,
      thingsOf(role).find((it) => spaced(it.name) === seen[3]),
      vocabulary,
    );
  const forms: [string, (...groups: string[]) => Offer[]][] = [
    [
      `(${anyOf(named)}) (${anyOf(COMPARISONS)}) (.+)`,
      (name) => [
        pick("Subject", named),
        pick("Comparison", COMPARISONS),
        free("Value", valuesFor(subjects.get(name), vocabulary)),
      ],
    ],
    [`i (fail|manage) to (${anyOf(actions)})`, () => [pick("Outcome", ["fail", "manage"]), pick("Action", actions)]],
    ["i have been (.+?) for (.+)", () => [free("Mode", modes), free("Time", TIMES)]],
    ["i am (.+)", () => [free("Mode", [...modes, "idle", "busy"])]],
    [
      "(every|at most every|after) (.+)",
      () => [pick("Timing", ["every", "at most every", "after"]), free("Time", TIMES)],
    ],
    ["(\\S+) of the time", () => [free("Chance", ["10%", "50%", "90%"])]],
  ];
  forms.some(([pattern, offers]) => scanner.take(pattern, offers));
  return scanner.finish();
}

export function readStep(text: string, vocabulary: Vocabulary): Phrase {
  const [scanner, { role, modes, values }] = [new Scanner(text), vocabulary];
  const names = role?.actions.map((it) => spaced(it.name)) ?? [];
  const called = scanner.take(`(?:start )?(${anyOf(names)})`, () => [pick("Action", names)]);
  const action = role?.actions.find((it) => spaced(it.name) === called?.[0]);
  if (action) {
    const left = action.arguments.toSorted((a, b) => +a.isOptional - +b.isOptional);
    const offer = (name?: string): Offer[] => {
      const [field] = left.splice(
        Math.max(
          0,
          left.findIndex((it) => spaced(it.name) === name),
        ),
        1,
      );
      return [free(field ? spaced(field.name) : "Value", valuesFor(field, vocabulary))];
    };
    scanner.take(` (?!with\\s|whose\\s)(?:(?:to|at|on|in) )?${VALUE}`, () => offer());
    for (const field of [...left, ...left]) {
      const name = spaced(field.name);
      if (left.includes(field))
        scanner.take(`,? (?:and )?(?:with|whose) (?:${anyOf([name])})(?: is| of)? ${VALUE}`, () => offer(name));
    }
    const joint = /\bwith\b/i.test(masked(text)) ? " and with" : " with";
    return scanner.finish(left.map((it) => `${joint} ${spaced(it.name)} ${firstValue(it)}`));
  }
  const forms: [string, Offer[]][] = [
    ["wait (.+)", [free("Time", TIMES)]],
    ["become (.+)", [free("Mode", modes)]],
    ["(remember|forget) (.+)", [pick("Memory", ["remember", "forget"]), free("What", ["it", "them"])]],
    ["set (.+?) to (.+)", [free("Named value", values), free("Value", valuesFor(undefined, vocabulary))]],
    ["(?:add|subtract) (.+?) (?:to|from) (.+)", [free("Amount"), free("Named value", values)]],
    ["take a (reward|penalty) of (.+)", [pick("Reward", ["reward", "penalty"]), free("Amount", values)]],
  ];
  forms.some(([pattern, offers]) => scanner.take(pattern, () => offers));
  return scanner.finish();
}

/** The clause with other words in one slot. Another action comes with its own arguments. */
export function fill(text: string, slot: Slot, words: string, role?: Role): string {
  const action = slot.label === "Action" && !slot.from && role?.actions.find((it) => spaced(it.name) === words);
  const filled = action
    ? callOf(action)
    : (
        text.slice(0, words ? slot.from : text.slice(0, slot.from).trimEnd().length) +
        words +
        text.slice(slot.to)
      ).trim();
  const agreed =
    slot.label === "Thing"
      ? filled.replace(new RegExp(`\\ban? (?=${anyOf([words])})`), article(words).slice(0, -words.length))
      : filled;
  return /^\p{Lu}/u.test(text) ? agreed.charAt(0).toUpperCase() + agreed.slice(1) : agreed;
}
