import type { FormEvent, ReactNode } from "react";
import type { Action, Field as Argument } from "../../api/types";
import { Button, Field } from "../../ui";
import type { Named, Seen, Value } from "./types";

function read({ type }: Argument, text: string): Value {
  if (type === "link") return { link: Number(text) };
  if (type === "flag") return text === "true";
  if (type === "array") return text.split(",").map((item) => (Number.isFinite(+item) ? +item : item.trim()));
  return type === "number" || (type === "any" && Number.isFinite(+text)) ? +text : text;
}

/** An action with a field for each of its arguments. */
export function ActionForm({
  action,
  percepts,
  onAct,
}: {
  action: Action;
  percepts: Seen[];
  onAct: (act: Named) => void;
}): ReactNode {
  const submit = (event: FormEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const given = action.arguments.filter((it) => form.get(it.name));
    onAct({
      action: action.name,
      arguments: Object.fromEntries(given.map((it) => [it.name, read(it, String(form.get(it.name)))])),
    });
  };
  const choicesOf = ({ type, words, linksTo }: Argument): string[][] | undefined => {
    if (type === "link")
      return percepts
        .filter((it) => !linksTo || it.kind === linksTo)
        .map((it) => [String(it.id), `${it.kind} #${it.id}`]);
    return (type === "flag" ? ["true", "false"] : type === "word" ? words : undefined)?.map((word) => [word, word]);
  };
  return (
    <form className="play-action" aria-label={action.name} onSubmit={submit}>
      {action.arguments.map((it) => {
        const [choices, shared] = [choicesOf(it), { name: it.name, required: !it.isOptional, title: it.about }];
        return (
          <Field key={it.name} label={it.name}>
            {choices ? (
              <select {...shared}>
                {it.isOptional && <option value="" />}
                {choices.map(([value, label]) => (
                  <option key={value} value={value}>
                    {label}
                  </option>
                ))}
              </select>
            ) : (
              <input {...shared} {...(it.type === "number" && { type: "number", step: "any" })} />
            )}
          </Field>
        );
      })}
      <Button type="submit" title={action.about}>
        {action.name}
      </Button>
    </form>
  );
}
