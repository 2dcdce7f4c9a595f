import "./fields.css";
import { ChevronDown, Plus, type LucideIcon } from "lucide-react";
import { useId, type ReactNode } from "react";
import { valueOf, type Tag } from "../xml/parse";
import type { Editor } from "./editing";
import { Typing } from "./Typing";

/** A button that opens a list. With `text` it is labelled, and otherwise only an icon. */
export function Picker(props: {
  label: string;
  text?: string;
  icon?: LucideIcon;
  choices: string[] | Record<string, string[]>;
  onPick: (choice: string, group: string) => void;
}): ReactNode {
  const { label, text, icon: Icon = text ? Plus : ChevronDown, choices, onPick } = props;
  const groups = Object.entries(Array.isArray(choices) ? { "": choices } : choices).filter(([, all]) => all.length);
  const options = (group: string, all: string[]): ReactNode =>
    [...new Set(all)].map((it) => (
      <option key={it} value={JSON.stringify([it, group])}>
        {it.replace(/^,?\s*/, "")}
      </option>
    ));
  if (!groups.length) return null;
  return (
    <span className="dg-picker" title={label}>
      <Icon />
      {text}
      <select
        aria-label={label}
        value=""
        onKeyDown={(event) => {
          // On a closed list an arrow would pick the first choice, unseen.
          if (!event.key.startsWith("Arrow") || !("showPicker" in event.currentTarget)) return;
          event.preventDefault();
          event.currentTarget.showPicker();
        }}
        onChange={(event) => onPick(...(JSON.parse(event.target.value) as [string, string]))}
      >
        <option value="" hidden />
        {groups.map(([group, all]) =>
          group ? (
            <optgroup key={group} label={group}>
              {options(group, all)}
            </optgroup>
          ) : (
            options(group, all)
          ),
        )}
      </select>
    </span>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  choices?: string[];
}

export function TextField({
  label,
  hint,
  choices = [],
  value,
  onCommit,
}: FieldProps & { value: string; onCommit: (value: string) => void }): ReactNode {
  const id = useId();
  return (
    <div className="dg-field" title={hint}>
      <label htmlFor={id}>{label}</label>
      <span className="dg-entry">
        <Typing id={id} value={value} placeholder={hint} onCommit={onCommit} />
        <Picker label={`Choices for ${label}`} choices={choices} onPick={onCommit} />
      </span>
    </div>
  );
}

/** Emptying it removes the attribute. */
export function AttributeField({
  editor,
  tag,
  name,
  label = name,
  ...rest
}: Partial<FieldProps> & { editor: Editor; tag: Tag; name: string }): ReactNode {
  return (
    <TextField
      label={label}
      value={valueOf(tag, name)}
      onCommit={(value) => editor.edit((draft) => draft.set(tag, name, value || undefined))}
      {...rest}
    />
  );
}

export function ChoiceField({
  label,
  value,
  choices,
  onPick,
}: {
  label: string;
  value: string;
  choices: string[];
  onPick: (choice: string) => void;
}): ReactNode {
  const id = useId();
  return (
    <div className="dg-field">
      <label htmlFor={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onPick(event.target.value)}>
        {[...new Set(choices.includes(value) ? choices : [value, ...choices])].map((it) => (
          <option key={it}>{it}</option>
        ))}
      </select>
    </div>
  );
}

export function Section({
  title,
  tools,
  children,
}: {
  title: string;
  tools?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="dg-section" role="group" aria-label={title}>
      <div className="row">
        <h3 className="grow">{title}</h3>
        {tools}
      </div>
      {children}
    </div>
  );
}
