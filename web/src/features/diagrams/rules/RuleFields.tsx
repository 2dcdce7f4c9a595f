// A rule's conditions and steps, as rows of choices.

import { ArrowUp, Delete, Pencil, Plus, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { IconButton } from "../../../ui";
import { ChoiceField, Picker, TextField } from "../parts/fields";
import { Typing } from "../parts/Typing";
import {
  optionOf,
  readHead,
  withClauses,
  withStart,
  writeHead,
  type Clause,
  type Head,
  type Joint,
  type Lead,
  type Rule,
} from "./clauses";
import { conditionsFor, fill, readCondition, readStep, stepsFor, type Slot, type Vocabulary } from "./phrases";
import { oneLine } from "./sentences";

interface Props {
  rule: Rule;
  vocabulary: Vocabulary;
  onChange: (rule: Rule) => void;
}

function Blank({ slot, words, onFill }: { slot: Slot; words: string; onFill: (words: string) => void }): ReactNode {
  if (slot.isFree)
    return (
      <span className="dg-entry">
        <Typing aria-label={slot.label} value={words} onCommit={(typed) => onFill(oneLineOf(typed))} />
        <Picker label={`Choices for ${slot.label}`} choices={slot.choices} onPick={onFill} />
      </span>
    );
  const choices = slot.choices.includes(words.toLowerCase()) ? slot.choices : [words.toLowerCase(), ...slot.choices];
  return (
    <select aria-label={slot.label} value={words.toLowerCase()} onChange={(event) => onFill(event.target.value)}>
      {[...new Set(choices)].map((it) => (
        <option key={it}>{it}</option>
      ))}
    </select>
  );
}

const oneLineOf = (typed: string): string =>
  typed
    .trim()
    .replace(/\s*\n\s*/g, " ")
    .replace(/\.$/, "");

function Row({ rule, at, clause, vocabulary, onChange }: Props & { at: number; clause: Clause }): ReactNode {
  const [isText, setText] = useState(false);
  const [{ joint, text }, last] = [clause, rule.clauses[at - 1]];
  const [isStep, noun] = joint === "then" ? [true, "step"] : [false, "condition"];
  const { slots, details, lastDetail } = (isStep ? readStep : readCondition)(text, vocabulary);
  const setClauses = (clauses: Clause[]): void => onChange(withClauses(rule, clauses));
  const isNeeded = isStep && rule.clauses.filter((it) => it.joint === "then").length === 1;
  const reword = (text: string): void =>
    text
      ? onChange({ ...rule, clauses: rule.clauses.with(at, { ...clause, text }) })
      : isNeeded
        ? undefined
        : setClauses(rule.clauses.toSpliced(at, 1));
  const shown = isText ? [{ from: 0, to: text.length, label: "Words", choices: [], isFree: true }] : slots;
  const joints: Joint[] = last ? ["and", "or when", "unless"] : ["and", "unless"];
  return (
    <div className="rf-row" role="group" aria-label={`${noun} ${oneLine(text)}`}>
      {isStep ? (
        <b>{last?.joint === "then" ? "then" : "Do"}</b>
      ) : (
        <select
          className="rf-joint"
          aria-label="Joined by"
          value={joints.includes(joint) ? joint : "and"}
          onChange={(event) => setClauses(rule.clauses.with(at, { text, joint: event.target.value as Joint }))}
        >
          {joints.map((it) => (
            <option key={it} value={it}>
              {last ? it : it === "and" ? "When" : "Unless"}
            </option>
          ))}
        </select>
      )}
      <span className="rf-words">
        {shown.flatMap((slot, at) => [
          oneLine(text.slice(shown[at - 1]?.to ?? 0, slot.from)).replace(/^, /, ""),
          <Blank
            key={at}
            slot={slot}
            words={oneLine(text.slice(slot.from, slot.to))}
            onFill={(words) => reword(fill(text, slot, words, vocabulary.role))}
          />,
        ])}
        {oneLine(text.slice(shown.at(-1)?.to ?? 0))}
        <Picker
          label={`Add a detail to this ${noun}`}
          icon={Plus}
          choices={details}
          onPick={(detail) => reword(text + detail)}
        />
      </span>
      <span className="rf-tools">
        {lastDetail !== undefined && (
          <IconButton icon={Delete} label="Remove its last detail" onClick={() => reword(text.slice(0, lastDetail))} />
        )}
        {last && (last.joint === "then") === isStep && (
          <IconButton
            icon={ArrowUp}
            label={`Move this ${noun} up`}
            onClick={() => setClauses(rule.clauses.toSpliced(at - 1, 2, clause, last))}
          />
        )}
        <IconButton icon={Pencil} label={`Type this ${noun}`} isOn={isText} onClick={() => setText(!isText)} />
        <IconButton icon={X} label={`Remove this ${noun}`} disabled={isNeeded} onClick={() => reword("")} />
      </span>
    </div>
  );
}

export const Clauses = (props: Props): ReactNode =>
  props.rule.clauses.map((clause, at) => <Row key={at} {...props} at={at} clause={clause} />);

export function Adders({ rule, vocabulary, onChange }: Props): ReactNode {
  const add =
    (at: number, joint: Joint) =>
    (text: string): void =>
      onChange(withClauses(rule, rule.clauses.toSpliced(at, 0, { joint, text })));
  return (
    <>
      <Picker
        label="Add a condition"
        text="Condition"
        choices={conditionsFor(vocabulary)}
        onPick={add(
          rule.clauses.findIndex((it) => it.joint === "then"),
          "and",
        )}
      />
      <Picker label="Add a step" text="Step" choices={stepsFor(vocabulary)} onPick={add(rule.clauses.length, "then")} />
    </>
  );
}

const LEADS: Record<Lead, string> = { "": "by itself", Otherwise: "otherwise", Or: "as a rival of the rule above" };
const RECALLS = ["when prompted", "with rehearsal", "without rehearsal"];

export function Options({ rule, onChange }: Props): ReactNode {
  const head = readHead(rule.head);
  const setHead = (changes: Partial<Head>): void =>
    onChange(withStart(rule, { head: writeHead({ ...head, ...changes }) }));
  const setOption = (name: string, option: string): void =>
    setHead({ options: [...head.options.filter((it) => !it.toLowerCase().startsWith(name)), option].filter(Boolean) });
  const number = (name: string, label: string): ReactNode => (
    <TextField
      label={label}
      hint="0"
      value={optionOf(head, name) ?? ""}
      onCommit={(value) => setOption(name, value.trim() && `${name} ${value.trim()}`)}
    />
  );
  return (
    <div className="rf-options">
      <TextField
        label="Label"
        value={head.label}
        onCommit={(label) => setHead({ label: label.replace(/[:(),]/g, " ") })}
      />
      <ChoiceField
        label="Applies"
        value={LEADS[rule.lead]}
        choices={Object.values(LEADS)}
        onPick={(words) =>
          onChange(withStart(rule, { lead: (Object.keys(LEADS) as Lead[]).find((it) => LEADS[it] === words) }))
        }
      />
      {number("priority", "Priority")}
      {number("worth", "Worth")}
      <ChoiceField
        label="Breaks off"
        value={optionOf(head, "uninterrupted") === undefined ? "for a higher rule" : "never"}
        choices={["for a higher rule", "never"]}
        onPick={(when) => setOption("uninterrupted", when === "never" ? "uninterrupted" : "")}
      />
      <ChoiceField
        label="Recalls"
        value={RECALLS.find((it) => head.options.includes(it)) ?? "when prompted"}
        choices={RECALLS}
        onPick={(how) => setOption("with", how.startsWith("with") ? how : "")}
      />
    </div>
  );
}
