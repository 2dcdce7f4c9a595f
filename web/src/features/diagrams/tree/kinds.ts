// The kinds of node: those that the loader has built in, and those that a role and a file add.

import type { Field, Role } from "../../../api/types";
import { valueOf, type Tag, type Xml } from "../xml/parse";

export type Group = "Actions" | "Conditions" | "Composites" | "Decorators" | "Leaves" | "Subtrees";
export interface Port {
  name: string;
  hint?: string;
  choices?: string[];
}
export interface Kind {
  name: string;
  group: Group;
  about: string;
  /** How many children it can take. */
  most: number;
  ports: Port[];
  /** What a new one is written as. */
  element: string;
  attributes: Record<string, string>;
}

/** Ports are written `name`, `name=first value` or `name:one|other`. */
function builtIn(group: Group, most: number, name: string, about: string, ...written: string[]): Kind {
  const ports = written.map((it) => ({
    name: it.split(/[=:]/)[0] ?? "",
    choices: /^\w+:(.*)/.exec(it)?.[1]?.split("|"),
  }));
  const attributes = Object.fromEntries(written.flatMap((it) => (/^\w+=/.test(it) ? [it.split(/=(.*)/, 2)] : [])));
  return { name, group, about, most, ports, element: name, attributes };
}
const composite = (name: string, about: string, ...ports: string[]): Kind =>
  builtIn("Composites", Infinity, name, about, ...ports);
const decorator = (name: string, about: string, ...ports: string[]): Kind =>
  builtIn("Decorators", 1, name, about, ...ports);
const leaf = (name: string, about: string, ...ports: string[]): Kind => builtIn("Leaves", 0, name, about, ...ports);
const [FLAG, STATUS] = ["true|false", "SUCCESS|FAILURE|RUNNING|SKIPPED"];
const EVENT = ["kind", "where", `latest:${FLAG}`, "within_msec"];

export const BUILT_IN: Kind[] = [
  composite("Sequence", "Runs its children in turn, until one fails"),
  composite("Fallback", "Tries its children in turn, until one succeeds"),
  composite("ReactiveSequence", "A sequence that starts from its first child at every tick"),
  composite("ReactiveFallback", "A fallback in which a higher child breaks off a lower one"),
  composite("Parallel", "Runs its children together, until enough succeed or fail", "success_count", "failure_count"),
  composite("ParallelAll", "Runs all its children to their ends", "max_failures"),
  composite("UtilitySelector", "Tries its children from the highest utility down", `reactive:${FLAG}`, "inertia"),
  composite("RandomChoice", "Draws a child in proportion to its weight", `fallback:${FLAG}`),
  composite("SequenceWithMemory", "A sequence that goes on from the child that failed"),
  composite("AsyncSequence", "A sequence that pauses between its children"),
  composite("AsyncFallback", "A fallback that pauses between its children"),
  composite("TryCatch", "A sequence whose last child runs only if another fails", `catch_on_halt:${FLAG}`),
  builtIn("Composites", 3, "IfThenElse", "Its first child chooses the second or the third"),
  builtIn("Composites", 3, "WhileDoElse", "Its first child chooses the second or the third, at every tick"),
  ...[2, 3, 4, 5, 6].map((count) =>
    builtIn(
      "Composites",
      count + 1,
      `Switch${count}`,
      "Runs the child whose case fits, or else the last",
      "variable",
      ...Array.from({ length: count }, (_, at) => `case_${at + 1}`),
    ),
  ),
  decorator("Inverter", "Swaps success and failure"),
  decorator("ForceSuccess", "Succeeds however its child ends"),
  decorator("ForceFailure", "Fails however its child ends"),
  decorator("Repeat", "Runs its child again while it succeeds; -1 is for ever", "num_cycles=3"),
  decorator("RetryUntilSuccessful", "Runs its child again while it fails; -1 is for ever", "num_attempts=3"),
  decorator("KeepRunningUntilFailure", "Runs its child again until it fails"),
  decorator("RunOnce", "Runs its child only the first time", `then_skip:${FLAG}`),
  decorator("Precondition", "Runs its child if a test holds", "if=true", `else:${STATUS}`),
  decorator("Timeout", "Halts its child and fails when the time is up", "msec=1000"),
  decorator("Delay", "Waits, and then runs its child", "delay_msec=1000"),
  ...Object.entries({ Int: "1;2", Bool: "true;false", Double: "0.5;1.5", String: "a;b" }).map(([sort, queue]) =>
    decorator(
      `Loop${sort}`,
      "Runs its child for each item of a queue",
      `queue=${queue}`,
      "value",
      `if_empty:${STATUS}`,
    ),
  ),
  decorator("SkipUnlessUpdated", "Is skipped unless an entry has been written", "entry"),
  decorator("WaitValueUpdate", "Waits until an entry has been written", "entry"),
  leaf("Find", "Succeeds if some object fits", "kind", "where", "lowest", "highest", "into", "among", "count"),
  leaf("TakeEvent", "Takes a waiting event, or fails", ...EVENT),
  leaf("WaitEvent", "Runs until there is an event to take", ...EVENT),
  leaf("ScriptCondition", "Succeeds if a test holds", "code=true"),
  leaf("Script", "Changes entries of the blackboard", "code=count := 0"),
  leaf("Sleep", "Waits", "msec=1000"),
  leaf("SetBlackboard", "Writes an entry", "output_key=entry", "value=0"),
  leaf("UnsetBlackboard", "Clears an entry", "key"),
  leaf("WasEntryUpdated", "Succeeds if an entry has been written", "entry"),
  leaf("AlwaysSuccess", "Succeeds at once"),
  leaf("AlwaysFailure", "Fails at once"),
];

export const CONDITIONS: Port[] = [
  { name: "_skipIf", hint: "Skips it if this holds at its start" },
  { name: "_failureIf", hint: "Fails it if this holds at its start" },
  { name: "_successIf", hint: "Makes it succeed if this holds at its start" },
  { name: "_while", hint: "Halts it once this does not hold" },
  { name: "_onSuccess", hint: "A script for when it succeeds" },
  { name: "_onFailure", hint: "A script for when it fails" },
  { name: "_onHalted", hint: "A script for when it is halted" },
  { name: "_post", hint: "A script for when it succeeds or fails" },
];

const hasId = (tag: Tag): boolean =>
  ["Action", "Condition", "Decorator", "Control", "SubTree", "Do"].includes(tag.name);
export const kindName = (node: Tag): string => (hasId(node) && valueOf(node, "ID")) || node.name;
export const treesOf = (xml: Xml): Tag[] => xml.tags[0]?.children.filter((it) => it.name === "BehaviorTree") ?? [];
export const isTree = (tag: Tag): boolean => tag.name === "BehaviorTree" && !tag.parent?.parent;
export const nodesUnder = (tag: Tag): Tag[] => tag.children.flatMap((it) => [it, ...nodesUnder(it)]);
const key = (name: string): string => name.replaceAll("-", "_");
const loose = (name: string): string => name.replace(/[-_]/g, "").toLowerCase();

const modelOf = (xml: Xml, id: string): Tag | undefined =>
  xml.tags.find((it) => it.parent?.name === "TreeNodesModel" && valueOf(it, "ID") === id);

function modelPorts(xml: Xml, id: string): Port[] {
  return (
    modelOf(xml, id)
      ?.children.filter((it) => it.name.endsWith("_port") && valueOf(it, "name"))
      .map((it) => ({ name: valueOf(it, "name"), hint: it.name.replace("_", " ") })) ?? []
  );
}

/** The tests that can be made of some attributes. */
export const testsOf = (fields: Field[], owner = ""): string[] =>
  fields.map(
    (it) => key(owner + it.name) + (it.words.length ? ` == '${it.words[0]}'` : it.type === "number" ? " > 0" : ""),
  );

/** The world's first, as they are the most wanted. */
export function kindsFor(xml: Xml, role?: Role): Kind[] {
  const named = (name: string): Kind => BUILT_IN.find((it) => it.name === name) ?? leaf(name, "");
  const actions = (role?.actions ?? []).map(({ name, about, arguments: fields }): Kind => {
    const isPlain = /^[a-z][\w.-]*$/.test(name) && name !== "include";
    const port = (field: Field): string => (field.name === "ID" ? "arg.ID" : field.name);
    const first = (field: Field): string | undefined =>
      field.words[0] ?? (field.type === "number" ? "1" : field.type === "flag" ? "true" : undefined);
    const given = fields.flatMap((it) => (it.isOptional || !first(it) ? [] : [[port(it), first(it)]]));
    const ports = fields.map((it) => ({
      name: port(it),
      hint: [it.holds, it.about].filter(Boolean).join(": "),
      choices: it.type === "flag" ? ["true", "false"] : it.words,
    }));
    const result = {
      name: fields.some((it) => it.name === "result") ? "_result" : "result",
      hint: "An entry, as {key}, to keep its value in",
    };
    return {
      name,
      group: "Actions",
      about,
      most: 0,
      ports: [...ports, result],
      element: isPlain ? name : "Do",
      attributes: { ...(!isPlain && { ID: name }), ...Object.fromEntries(given) },
    };
  });
  const conditions = (role?.percepts ?? []).flatMap(({ name, about, count, attributes }): Kind[] => {
    const like = (kind: string, label: string, attributes: Record<string, string>): Kind => ({
      ...named(kind),
      name: label,
      group: "Conditions",
      about,
      attributes,
    });
    if (count === "one") return testsOf(attributes, `${name}.`).map((code) => like("ScriptCondition", code, { code }));
    return [
      count === "event"
        ? like("TakeEvent", `Take ${name}`, { kind: name })
        : like("Find", `Find ${name}`, { kind: name, into: `{${key(name)}}` }),
    ];
  });
  const subtrees = treesOf(xml).map((tree): Kind => subtree(xml, valueOf(tree, "ID")));
  // A file from Groot2 declares its leaves, which are all there is to go by until the world has said what it has.
  const declared = xml.tags
    .filter((it) => it.parent?.name === "TreeNodesModel" && it.name === "Action" && (!role || role.isOpen))
    .map((it) => valueOf(it, "ID"))
    .filter((id) => id && ![...actions, ...BUILT_IN].some((it) => loose(it.name) === loose(id)))
    .map((id): Kind => ({
      ...builtIn("Actions", 0, id, "Declared in this file"),
      ports: modelPorts(xml, id),
      element: "Action",
      attributes: { ID: id },
    }));
  return [
    ...actions,
    ...declared,
    ...BUILT_IN.filter((it) => it.most > 1),
    ...conditions,
    ...BUILT_IN.filter((it) => it.most <= 1),
    ...subtrees,
  ];
}

function subtree(xml: Xml, id: string): Kind {
  const ports = [
    { name: "_autoremap", hint: "Whether it shares this tree's entries", choices: ["true", "false"] },
    ...modelPorts(xml, id),
  ];
  return {
    name: id,
    group: "Subtrees",
    about: "Runs another tree",
    most: 0,
    ports,
    element: "SubTree",
    attributes: { ID: id, _autoremap: "true" },
  };
}

/** An unknown node is taken for what the file or its children suggest. */
export function kindOf(node: Tag, kinds: Kind[] = BUILT_IN): Kind {
  const name = kindName(node);
  if (isTree(node)) return builtIn("Subtrees", 1, valueOf(node, "ID"), "");
  if (node.name === "SubTree") return subtree(node.xml, name);
  const known =
    (node.name === "Do" ? undefined : BUILT_IN.find((it) => it.name === name)) ??
    kinds.find((it) => it.group === "Actions" && loose(it.name) === loose(name));
  const sort = (modelOf(node.xml, name) ?? node).name;
  return (
    known ?? {
      ...(sort === "Decorator"
        ? decorator(name, "")
        : sort === "Control" || node.children.length
          ? composite(name, "")
          : builtIn("Actions", 0, name, "")),
      ports: modelPorts(node.xml, name),
    }
  );
}
