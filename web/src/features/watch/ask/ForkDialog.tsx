// Asks what should be otherwise in a fork.

import { useState, type ReactNode } from "react";
import { create } from "zustand";
import { problemsOf } from "../../../api/call";
import { baseName } from "../../../api/names";
import type { Diagnostic } from "../../../api/types";
import { useScenario } from "../../../app/scenario";
import { Diagnostics, Dialog, Field, Tabs, toast } from "../../../ui";
import { fork, type Proposal } from "../game/runs";
import { change, roleOf, runOf, useWatch, watched } from "../game/state";
import { seconds } from "../game/words";
import { useEdited } from "../Notices";

interface Start {
  object?: number;
  attribute?: string;
}
const useStart = create<{ start?: Start }>(() => ({}));
const close = (): void => useStart.setState({ start: undefined });

export function proposeFork(start: Start = {}): void {
  const status = runOf(watched())?.status;
  if (!status?.can_fork) return toast(status?.limitation ?? "There is no game to fork.");
  change({ isPlaying: false, isFollowing: false });
  useStart.setState({ start });
}

export function ForkDialog(): ReactNode {
  const start = useStart((state) => state.start);
  return start && <Form start={start} />;
}

const KINDS = [
  { id: "percept", label: "A percept" },
  { id: "parameter", label: "A parameter" },
  { id: "rule", label: "A rule" },
] as const;

function Form({ start }: { start: Start }): ReactNode {
  const [focus, time, edited] = [
    useWatch((state) => state.inspected?.focus),
    useWatch((state) => state.cursor.time),
    useEdited(),
  ];
  const [description, present] = [
    useScenario((it) => it.description),
    useWatch((state) => runOf(state)?.status.parameters),
  ];
  const [kind, setKind] = useState<(typeof KINDS)[number]["id"]>(
    edited.length && !start.attribute ? "rule" : "percept",
  );
  const [target, setTarget] = useState<Start & { value?: string }>(start);
  const [values, setValues] = useState<Record<string, string>>({});
  const [[isLasting, setLasting], [isFromStart, setFromStart], [problems, setProblems]] = [
    useState(true),
    useState(false),
    useState<Diagnostic[]>([]),
  ];
  const role = roleOf(watched());
  const percept = focus?.percepts.find((it) => it.object === target.object) ?? focus?.percepts[0];
  const attribute = target.attribute ?? percept?.attributes[0]?.name ?? "";
  const value = target.value ?? percept?.attributes.find((it) => it.name === attribute)?.value ?? "";
  const declared = description?.roles
    .find((it) => it.name === role)
    ?.percepts.find((it) => it.name === percept?.kind)
    ?.attributes.find((it) => it.name === attribute);
  const parameters = Object.fromEntries(
    Object.entries(values).filter(([name, value]) => value.trim() && value !== String(present?.[name])),
  );
  const from = isFromStart && kind !== "percept" ? "From the start" : `From ${seconds(time)}`;
  const propose = (): Proposal | string => {
    if (kind === "rule")
      return edited.length
        ? {
            what: {},
            takesEdits: true,
            isFromStart,
            words: [`${from}, it has your edits to ${edited.map(baseName).join(", ")}.`],
          }
        : "edit a mind first";
    if (kind === "parameter") {
      const words = Object.entries(parameters).map(([name, value]) => `${from}, ${name} is ${value}.`);
      return words.length ? { what: { parameters }, words, isFromStart } : "give a parameter another value";
    }
    if (!focus || !percept) return "this agent perceives no object now";
    const told = attribute
      ? value.trim()
        ? `is told that ${percept.name} has ${attribute} ${value}`
        : `is not told the ${attribute} of ${percept.name}`
      : `does not perceive ${percept.name}`;
    const own = {
      agent: focus.agent,
      object: percept.object,
      attribute: attribute || undefined,
      value: (attribute && value.trim()) || undefined,
      is_lasting: isLasting,
    };
    return {
      what: { percepts: [own] },
      words: [`${from}, ${role} ${focus.agent} ${told}${isLasting ? "" : ", until that next changes"}.`],
    };
  };
  const go = (): void => {
    const proposal = propose();
    if (typeof proposal === "string") setProblems(problemsOf(proposal));
    else fork(proposal).then(close, (error: unknown) => setProblems(problemsOf(error)));
  };
  return (
    <Dialog title={`What if, at ${seconds(time)}?`} onClose={close} action="Fork" onAction={go}>
      <div className="row">
        <Tabs
          label="What to change"
          look="segmented"
          tabs={KINDS}
          chosen={kind}
          onChoose={(id) => {
            setKind(id);
            setProblems([]);
          }}
        />
      </div>
      {kind === "percept" &&
        (percept ? (
          <>
            <div className="field-grid">
              <Field label="Object">
                <select value={percept.object} onChange={(event) => setTarget({ object: +event.target.value })}>
                  {focus?.percepts.map((it) => (
                    <option key={it.object} value={it.object}>
                      {it.name}
                    </option>
                  ))}
                </select>
              </Field>
              <Field label="Attribute">
                <select
                  value={attribute}
                  onChange={(event) => setTarget({ object: percept.object, attribute: event.target.value })}
                >
                  {percept.attributes.map((it) => (
                    <option key={it.name}>{it.name}</option>
                  ))}
                  <option value="">Hide the whole object</option>
                </select>
              </Field>
            </div>
            {attribute && (
              <Field label="Value" hint={`${declared ? `It holds ${declared.holds}. ` : ""}Leave it empty to hide it.`}>
                <input
                  value={value}
                  list="watch-words"
                  onChange={(event) => setTarget({ ...target, value: event.target.value })}
                />
                <datalist id="watch-words">
                  {(declared?.type === "flag" ? ["true", "false"] : declared?.words)?.map((word) => (
                    <option key={word} value={word} />
                  ))}
                </datalist>
              </Field>
            )}
            <label className="row">
              <input type="checkbox" checked={isLasting} onChange={() => setLasting(!isLasting)} />
              Keep it so, even when the world changes it
            </label>
          </>
        ) : (
          <p className="muted">This agent perceives no object now.</p>
        ))}
      {kind === "parameter" && (
        <div className="field-grid">
          {!description?.parameters.length && <p className="muted">This scenario has no parameters.</p>}
          {description?.parameters.map((it) => {
            const choices = typeof it.default === "boolean" ? ["true", "false"] : it.choices;
            const bound = {
              value: values[it.name] ?? String(present?.[it.name] ?? ""),
              onChange: (event: { target: { value: string } }) =>
                setValues({ ...values, [it.name]: event.target.value }),
            };
            return (
              <Field key={it.name} label={(it.label || it.name) + (it.unit && ` (${it.unit})`)}>
                {choices.length ? (
                  <select {...bound}>
                    {choices.map((choice) => (
                      <option key={choice}>{choice}</option>
                    ))}
                  </select>
                ) : (
                  <input {...bound} />
                )}
              </Field>
            );
          })}
        </div>
      )}
      {kind === "rule" && (
        <p>
          {edited.length
            ? `The fork takes your edits to ${edited.map(baseName).join(", ")}. They need not be saved.`
            : "Change a mind in Edit and leave it unsaved. Then fork here, and the fork takes your edits."}
        </p>
      )}
      {kind !== "percept" && (
        <label className="row">
          <input type="checkbox" checked={isFromStart} onChange={() => setFromStart(!isFromStart)} />
          From the start of the game, so that the world may change too
        </label>
      )}
      {problems.length > 0 && (
        <div role="alert">
          <Diagnostics problems={problems} />
        </div>
      )}
    </Dialog>
  );
}
