import "./rules.css";
import {
  ArrowDown,
  ArrowUp,
  Code,
  Copy,
  Ellipsis,
  MessageCircleQuestion,
  Pencil,
  Plus,
  SlidersHorizontal,
  Trash2,
} from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { isRecorded } from "../../../api/names";
import { useMind } from "../../../app/scenario";
import { applyEdits, documentOf } from "../../../documents/store";
import { Badge, Button, Diagnostics, IconButton, Menu, useShortcuts } from "../../../ui";
import type { Change } from "../lines";
import { attempt, usePlace, useText } from "../parts/editing";
import { Picker } from "../parts/fields";
import { Typing } from "../parts/Typing";
import { askAbout, marksOf, showInText, useStatus, type Status } from "../parts/live";
import { ranksOf, readHead, readRule, writeRule, type Rule } from "./clauses";
import { spaced, stepsFor, vocabularyOf, type Vocabulary } from "./phrases";
import { Adders, Clauses, Options } from "./RuleFields";
import { insert, move, oneLine, remarksIn, remove, retype, reword, sentencesOf, type Sentence } from "./sentences";

const TITLES = { rule: "Rule", heading: "Mode", value: "Value", start: "Start" };

function Remarks({ text }: { text: string }): ReactNode {
  const remarks = remarksIn(text).map((it) => it.replace(/^(#+|\/\/)\s?/, ""));
  return remarks.length > 0 && <p className="rf-remarks">{remarks.join("\n")}</p>;
}

export default function RulesForm({ file }: { file: string }): ReactNode {
  const [text, role, [place, setPlace], list] = [
    useText(file),
    useMind(file)?.sees,
    usePlace(file),
    useRef<HTMLDivElement>(null),
  ];
  const { sentences, vocabulary, rules } = useMemo(() => {
    const [sentences, verbs] = [
      sentencesOf(text),
      role?.actions.map((it) => spaced(it.name).split(" ")[0] ?? "") ?? [],
    ];
    return {
      sentences,
      vocabulary: vocabularyOf(sentences, role),
      rules: sentences.map((it) => (it.kind === "rule" ? readRule(it.text, verbs) : undefined)),
    };
  }, [text, role]);
  const sentenceAt = (at: number): Sentence | undefined =>
    sentences.find((it) => it.block.from <= at && at <= it.block.to);
  const statusOf = useStatus(file, sentenceAt);
  const constants = new Map(
    sentences.map(
      (it) => (/^(the .+?) is (.+)/.exec(oneLine(it.text).toLowerCase())?.slice(1) ?? ["", ""]) as [string, string],
    ),
  );
  const ranked = sentences.filter((it) => it.kind === "rule");
  const ranks = ranksOf(
    rules.filter((_, at) => sentences[at]?.kind === "rule"),
    constants,
  );
  /** The focus then goes to the card with that number. */
  const edit = (changes: () => Change[], shown?: number): void =>
    attempt(file, text, () => {
      applyEdits(file, changes());
      if (shown !== undefined) setPlace(sentencesOf(documentOf(file)?.text ?? "")[shown]?.from);
    });
  const shown = place === undefined ? undefined : sentenceAt(place);
  const shownAt = shown && sentences.indexOf(shown);
  useEffect(() => list.current?.querySelectorAll<HTMLElement>(".rf-card")[shownAt ?? -1]?.focus(), [list, shownAt]);
  useShortcuts("Rules", [
    { keys: "Alt+ArrowUp", label: "Move a card up" },
    { keys: "Alt+ArrowDown", label: "Move a card down" },
  ]);
  const append = (lines: string): void => edit(() => insert(text, sentences.at(-1), lines), sentences.length);
  const unused = (stem: string, taken: string[]): string =>
    [stem, ...taken.map((_, at) => `${stem}${at + 2}`)].find((it) => !taken.includes(it)) ?? stem;
  const headed = vocabularyOf(sentences.filter((it) => it.kind === "heading")).modes;
  const headless = vocabulary.modes.find((mode) => !headed.includes(mode));
  const addValue = (): void => {
    const last = sentences.findLastIndex((it) => it.kind === "value");
    edit(
      () => insert(text, sentences[last], `T${unused("the count", vocabulary.values).slice(1)} starts at 0.`),
      last + 1,
    );
  };
  return (
    <fieldset className="rf-form column" disabled={isRecorded(file)}>
      <div className="toolbar">
        <Picker
          label="Add a rule"
          text="Rule"
          choices={stepsFor(vocabulary)}
          onPick={(step) => append(`${step.charAt(0).toUpperCase()}${step.slice(1)}.`)}
        />
        <Button
          tone="quiet"
          icon={Plus}
          onClick={() => append(`While ${headless ?? unused("alert", vocabulary.modes)}:`)}
        >
          Mode
        </Button>
        <Button tone="quiet" icon={Plus} onClick={addValue}>
          Value
        </Button>
        <span className="grow clip muted rf-hint">The highest rule that applies is followed</span>
      </div>
      <div ref={list} className="scroll rf-list" tabIndex={0} role="group" aria-label="Rules">
        {sentences.map((sentence, at) => {
          const shift = (by: number): void =>
            void (sentences[at + by] && edit(() => move(text, sentence, sentences[by > 0 ? at + 1 : at - 2]), at + by));
          return (
            <div key={at}>
              <Remarks text={text.slice(sentences[at - 1]?.block.to ?? 0, sentence.block.from)} />
              <Card
                {...{ file, text, sentence, vocabulary, edit, shift }}
                rule={rules[at]}
                rank={ranks[ranked.indexOf(sentence)]}
                status={statusOf(sentence)}
                isFirst={!at}
                isLast={at === sentences.length - 1}
              />
            </div>
          );
        })}
        <Remarks text={text.slice(sentences.at(-1)?.block.to ?? 0)} />
        {!ranked.length && <p className="muted">There is no rule yet. Add one by what it does, and then say when.</p>}
      </div>
    </fieldset>
  );
}

interface CardProps {
  file: string;
  text: string;
  sentence: Sentence;
  /** None for what the form cannot take apart. */
  rule?: Rule;
  rank?: number;
  vocabulary: Vocabulary;
  status: Status;
  isFirst: boolean;
  isLast: boolean;
  edit: (changes: () => Change[]) => void;
  shift: (by: number) => void;
}

function Card({
  file,
  text,
  sentence,
  rule,
  rank,
  vocabulary,
  status,
  isFirst,
  isLast,
  edit,
  shift,
}: CardProps): ReactNode {
  const [[isText, setText], [hasOptions, showOptions]] = [useState(false), useState(false)];
  const [head, { from, end, block, kind }] = [readHead(rule?.head ?? ""), sentence];
  const fields = rule &&
    !isText && {
      rule,
      vocabulary,
      onChange: (changed: Rule): void => edit(() => reword(text, sentence, writeRule(changed))),
    };
  const typing = (
    <Typing
      className="rf-text"
      aria-label="Sentence"
      value={text.slice(from, end)}
      onCommit={(typed) => edit(() => retype(text, sentence, typed))}
    />
  );
  return (
    <section
      className="rf-card"
      data-kind={kind}
      aria-label={rank ? `Rule ${rank}` : oneLine(sentence.text)}
      tabIndex={-1}
      {...marksOf(status)}
      onKeyDown={(event) => {
        const by =
          event.altKey && !(event.target instanceof HTMLSelectElement) && { ArrowUp: -1, ArrowDown: 1 }[event.key];
        if (by) event.preventDefault();
        if (by) shift(by);
      }}
    >
      <header>
        {rank ? (
          <span className="rf-rank" title="Its place in the order of priority">
            {rank}
          </span>
        ) : (
          <span className="caption">{TITLES[kind]}</span>
        )}
        {kind === "rule" ? (
          <span className="grow rf-words">
            {head.label && <strong>{head.label}</strong>}
            {rule?.lead && <Badge tone="accent">{rule.lead === "Or" ? "Or, as a rival" : rule.lead}</Badge>}
            {head.options.map((it) => (
              <Badge key={it}>{it}</Badge>
            ))}
          </span>
        ) : (
          typing
        )}
        {fields && <Adders {...fields} />}
        {kind === "rule" && (
          <IconButton icon={MessageCircleQuestion} label="Why not?" onClick={() => askAbout(file, from)} />
        )}
        <IconButton icon={ArrowUp} label="Move up" disabled={isFirst} onClick={() => shift(-1)} />
        <IconButton icon={ArrowDown} label="Move down" disabled={isLast} onClick={() => shift(1)} />
        <Menu
          label="More for this card"
          icon={Ellipsis}
          items={[
            ...(rule
              ? [
                  {
                    label: "Label and options",
                    icon: SlidersHorizontal,
                    isChosen: hasOptions,
                    run: () => showOptions(!hasOptions),
                  },
                  { label: "Type the sentence", icon: Pencil, isChosen: isText, run: () => setText(!isText) },
                ]
              : []),
            {
              label: "Duplicate",
              icon: Copy,
              run: () => edit(() => insert(text, sentence, oneLine(sentence.text) + (kind === "heading" ? "" : "."))),
            },
            { label: "Show in the text", icon: Code, run: () => showInText(file, from) },
            { label: "Delete", icon: Trash2, run: () => edit(() => remove(text, sentence)) },
          ]}
        />
      </header>
      <Remarks text={text.slice(block.from, block.to)} />
      {fields && hasOptions && <Options {...fields} />}
      {fields ? <Clauses {...fields} /> : kind === "rule" && typing}
      {status.problems.length > 0 && (
        <Diagnostics problems={status.problems.map((it) => ({ ...it, location: null }))} />
      )}
    </section>
  );
}
