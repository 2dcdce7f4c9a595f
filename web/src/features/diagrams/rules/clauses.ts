// Takes a rule apart into its label, conditions and steps, and puts it together again.
//
// Only the loader knows the whole language. This finds the joints, and keeps every character, so a wrong guess changes nothing.

import { masked, oneLine } from "./sentences";

export type Joint = "and" | "or when" | "unless" | "then";
export interface Clause {
  joint: Joint;
  text: string;
  /** What was written before it, for as long as that still suits. */
  gap?: string;
}
export type Lead = "" | "Otherwise" | "Or";
export interface Rule {
  /** Its label and options, as written. */
  head: string;
  lead: Lead;
  /** Steps, whose joint is `then`, come last. */
  clauses: Clause[];
}

const STEPS = "wait|become|remember|forget|set|add|subtract|start|stop|succeed|fail|send|do|take";
const BARE = /^(every|at most|once|only once|after|while|with an?|[\d.]+\s*(%|percent))(?!\w)/i;
const CONDITION =
  /^(when|whenever|if|unless|only|there|my|its|their|his|her|it|they|he|she|the|an?|no|some(one|body)|any(one|body)|i'm|i\s+(am|have|can|cannot|see|notice|hear|get|receive|recall|lose|manage|do not|don't|fail to|remember(?!\s+(it|them|him|her|that)\b)))(?![\w-])/i;
const startsCondition = (words: string): boolean =>
  CONDITION.test(words) || BARE.test(words) || /^[\w-]+\s*(is\b|[<>=])/.test(words);
const JOINTS =
  /(?:\s*[,;]\s*|\s+(?=(?:and|but|or|then|unless)\s))(?:(?:and|but|or|then)\s+)*(?:(?:only\s+)?(?:when|whenever|if)\s+)?(?:unless\s+)?/gi;

/** `verbs` are the first words of the world's actions. A rule whose steps cannot be found gives nothing. */
export function readRule(text: string, verbs: string[]): Rule | undefined {
  const words = masked(text);
  const isPlain = /^(when|whenever|if|otherwise|or|unless|every|after)\b/i.test(words);
  const head = (isPlain ? undefined : /^([^,:(]*(\([^)]*\))?\s*:|\([^)]*\))\s*/.exec(words)?.[0]) ?? "";
  const opening =
    /^(?:(otherwise|else|or)\b\s*,?\s*)?(?:always\b\s*,?\s*)?((?:only\s+)?(?:when|whenever|if)\s+)?(unless\s+)?/i.exec(
      words.slice(head.length),
    );
  const lead = opening?.[1] ? (opening[1].toLowerCase() === "or" ? "Or" : "Otherwise") : "";
  const startsStep = (rest: string): boolean =>
    new RegExp(`^(i\\s+)?(${[STEPS, ...verbs.filter((it) => /^\w+$/.test(it))].join("|")})\\b`, "i").test(rest);
  let start = head.length + (opening?.[0].length ?? 0);
  let open: Clause = {
    joint: opening?.[3] ? "unless" : opening?.[2] || startsCondition(words.slice(start)) ? "and" : "then",
    gap: text.slice(head.length, start),
    text: "",
  };
  const clauses = [open];
  for (const { 0: gap, index } of words.matchAll(JOINTS)) {
    if (index <= start) continue;
    const [rest, has] = [
      words.slice(index + gap.length),
      (word: string): boolean => new RegExp(`\\b(${word})\\b`, "i").test(gap),
    ];
    const isInBrackets = words.slice(start, index).split("(").length > words.slice(start, index).split(")").length;
    const goesOn =
      isInBrackets ||
      /^(whose|who|which|that is|with(?!\s+an?\s))\b/i.test(rest) ||
      (has("and") && /\bbetween\s(?![^]*\band\b)/i.test(words.slice(start, index)));
    const isBreak = has("then") || (/[,;]/.test(gap) && !has("and|or|but"));
    let joint: Joint | undefined;
    if (goesOn) continue;
    else if (open.joint === "then") joint = isBreak || startsStep(rest) ? "then" : undefined;
    else if (/^the\s+(lowest|highest)\b/i.test(rest) && has("then")) continue;
    else if (has("unless")) joint = "unless";
    else if (
      has("when|whenever|if") ||
      (!has("then") && startsCondition(rest) && !/^\w+(\s+\w+)?\s*,/.test(has("or") ? rest : ""))
    )
      joint = !has("or") ? "and" : open.joint === "unless" && !has("when|whenever|if") ? "unless" : "or when";
    else if (isBreak && (startsStep(rest) || !/^[\w-]+(\s*,\s*[\w-]+)*,?\s+or\s/.test(rest))) joint = "then";
    if (!joint) continue;
    open.text = text.slice(start, index);
    start = index + gap.length;
    clauses.push((open = { joint, gap: text.slice(index, start), text: "" }));
  }
  open.text = text.slice(start);
  return open.joint === "then" && open.text ? { head: text.slice(0, head.length), lead, clauses } : undefined;
}

const lower = (text: string): string => text.replace(/^(?!I\b)\p{Lu}(?!\p{Lu})/u, (first) => first.toLowerCase());
const upper = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export function writeRule({ head, lead, clauses }: Rule): string {
  const written = clauses.map(({ joint, text, gap }, at) => {
    const [last, isBare] = [clauses[at - 1], BARE.test(text)];
    if (gap !== undefined) return gap + text;
    if (!last) {
      const start =
        { "": "", Or: "or ", Otherwise: "otherwise, " }[lead] +
        (joint === "unless" ? "unless " : joint === "then" || isBare ? "" : "when ") +
        lower(text);
      return head ? start : upper(start);
    }
    const and = last.joint === "unless" ? ", and when " : isBare ? ", " : " and ";
    return (
      { and, "or when": ", or when ", unless: ", unless ", then: last.joint === "then" ? ", then " : ", " }[joint] +
      lower(text)
    );
  });
  return head + written.join("");
}

/** The rule with other clauses. One keeps its gap only if it still follows the same sort of clause. */
export function withClauses(rule: Rule, clauses: Clause[]): Rule {
  const kept = clauses.map((clause, at) => {
    const was = rule.clauses.indexOf(clause);
    return was >= 0 && rule.clauses[was - 1]?.joint === clauses[at - 1]?.joint ? clause : { ...clause, gap: undefined };
  });
  return { ...rule, clauses: kept };
}

/** Its first words are written afresh, since what stands before them has changed. */
export function withStart(rule: Rule, changes: Partial<Rule>): Rule {
  return {
    ...rule,
    ...changes,
    clauses: rule.clauses.map((clause, at) => (at ? clause : { ...clause, gap: undefined })),
  };
}

export interface Head {
  label: string;
  options: string[];
}

export function readHead(head: string): Head {
  const [, label = "", options = ""] = /^([^(:]*)(?:\((.*)\))?/.exec(oneLine(head)) ?? [];
  return {
    label: label.trim(),
    options: options
      .split(/,|\band\b/)
      .map((it) => it.trim())
      .filter(Boolean),
  };
}

export function writeHead({ label, options }: Head): string {
  const text = [label.trim(), options.length && `(${options.join(", ")})`].filter(Boolean).join(" ");
  return text && `${text}: `;
}

/** The words after an option's name, if the rule has it. */
export const optionOf = ({ options }: Head, name: string): string | undefined =>
  options
    .find((it) => it.toLowerCase().startsWith(name))
    ?.slice(name.length)
    .trim();

/** Each rule's place in the order of priority, from 1. Rivals share one. */
export function ranksOf(rules: (Rule | undefined)[], constants: Map<string, string>): number[] {
  const groups: { priority: number }[] = [];
  const ofRule = rules.map((rule) => {
    const [last, written] = [groups.at(-1), optionOf(readHead(rule?.head ?? ""), "priority")];
    if (last && rule?.lead === "Or") return last;
    const own = written === undefined ? undefined : Number(constants.get(written.toLowerCase()) ?? written) || 0;
    const group = { priority: own ?? (rule?.lead === "Otherwise" ? (last?.priority ?? 0) : 0) };
    groups.push(group);
    return group;
  });
  groups.sort((a, b) => b.priority - a.priority);
  return ofRule.map((group) => groups.indexOf(group) + 1);
}
