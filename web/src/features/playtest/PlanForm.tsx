import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Parameter } from "../../api/types";
import { Diagnostics, Field, IconButton, Panel } from "../../ui";
import { capitalised, counted, plural } from "../../ui/words";
import type { Preview } from "./jobs";
import { sizeOf } from "./layout";
import type { Plan } from "./types";
import { typed, withUnit } from "./words";

export const OWN_PLAN: Plan = { set: {}, runs: null, seed: null };

interface Props {
  parameters: Parameter[];
  plan: Plan;
  preview: Preview;
  onChange: (plan: Plan) => void;
  onSubmit: () => void;
}

/** Whatever is left as the scenario has it is no part of the plan, so the results are those of the bare command. */
export function PlanForm({ parameters, plan, preview: { outline, problems }, onChange, onSubmit }: Props): ReactNode {
  const set = (name: string, values?: string): void => {
    const all = parameters.map((it) => [it.name, it.name === name ? values : plan.set[it.name]] as const);
    onChange({
      ...plan,
      set: Object.fromEntries(all.flatMap(([key, value]) => (value === undefined ? [] : [[key, value]]))),
    });
  };
  const whole = (key: "runs" | "seed", least: number): ReactNode => (
    <input
      type="number"
      min={least}
      max={9e15}
      value={plan[key] ?? ""}
      placeholder={String(outline?.[key] ?? "")}
      onChange={({ target: { value } }) =>
        onChange({ ...plan, [key]: value ? Math.min(9e15, Math.max(0, Math.trunc(+value))) : null })
      }
    />
  );
  return (
    <Panel
      title="Sweep"
      tools={<IconButton icon={RotateCcw} label="Use the scenario's own sweep" onClick={() => onChange(OWN_PLAN)} />}
    >
      <form
        className="sweep-form"
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        {parameters.map((it) => (
          <Values key={it.name} parameter={it} text={plan.set[it.name]} onChange={(values) => set(it.name, values)} />
        ))}
        {parameters.some((it) => typeof it.default === "number") && (
          <small>
            Several values make an axis: <code>200, 300</code> or <code>100:400:50</code>.
          </small>
        )}
        <div className="sweep-pair">
          <Field label={`${capitalised(plural(outline?.noun ?? "game"))} per point`}>{whole("runs", 1)}</Field>
          <Field label="First seed">{whole("seed", 0)}</Field>
        </div>
        <button hidden />
        {outline && (
          <div className="sweep-total">
            <strong>{counted(outline.games, outline.noun)}</strong> at {counted(sizeOf(outline.axes), "point")}
            <code>
              {outline.command.split(/(?<= )/).map((word, at) => (
                <span key={at}>{word}</span>
              ))}
            </code>
          </div>
        )}
      </form>
      <Diagnostics problems={problems} />
    </Panel>
  );
}

function Values({
  parameter,
  text,
  onChange,
}: {
  parameter: Parameter;
  text?: string;
  onChange: (text?: string) => void;
}): ReactNode {
  const usual = parameter.axis.length > 0 || parameter.isDrawn ? parameter.axis : [parameter.default];
  const choices = typeof parameter.default === "boolean" ? ["false", "true"] : parameter.choices;
  const [label, drawn] = [capitalised(withUnit(parameter)), parameter.isDrawn ? "Drawn for each player" : undefined];
  if (choices.length === 0)
    return (
      <Field label={label}>
        <input
          value={text ?? typed(usual)}
          placeholder={drawn ?? typed(usual)}
          spellCheck={false}
          onChange={({ target: { value } }) => onChange(value === typed(usual) ? undefined : value)}
        />
      </Field>
    );
  const chosen = text?.split(",").map((it) => it.trim()) ?? usual.map(String);
  const toggle = (choice: string): void => {
    const next = choices.filter((it) => chosen.includes(it) !== (it === choice));
    const isUsual = next.length === usual.length && usual.every((it) => next.includes(String(it)));
    if (isUsual || next.length > 0) onChange(isUsual ? undefined : next.join(","));
  };
  return (
    <div className="field" role="group" aria-label={label}>
      <span>{label}</span>
      <div className="sweep-chips">
        {choices.map((choice) => (
          <button key={choice} type="button" aria-pressed={chosen.includes(choice)} onClick={() => toggle(choice)}>
            {choice}
          </button>
        ))}
      </div>
      {drawn && chosen.length === 0 && <small>{drawn}</small>}
    </div>
  );
}
