// The fields of what a state or a transition does: its actions and other executable content.

import { ArrowUp, X } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../../../ui";
import type { Editor } from "../parts/editing";
import { AttributeField, ChoiceField, Picker, Section, TextField } from "../parts/fields";
import type { Draft, Fresh } from "../xml/draft";
import { textOf, valueOf, type Tag } from "../xml/parse";
import { add, removeInside, setArgument, shift } from "./edits";
import { actionAttribute, childrenOf, commandsOf, kindOf } from "./model";
import { callOf, dataOf, guards, values } from "./suggestions";

/** Each kind's usual attributes, and those that a new one starts with. */
const KINDS: Record<string, [string[], Record<string, string>]> = {
  assign: [["location", "expr"], { expr: "0" }],
  raise: [["event"], { event: "ready" }],
  send: [["event", "delay", "id"], { event: "timeout", delay: "1s" }],
  cancel: [["sendid"], {}],
  log: [["expr"], { expr: "'here'" }],
  script: [[], {}],
  if: [["cond"], { cond: "true" }],
  foreach: [["array", "item"], { array: "[]", item: "item" }],
};

interface Props {
  editor: Editor;
  title: string;
  tags: Tag[];
  /** Whether these run for as long as a state holds. */
  isInvoked?: boolean;
  /** What it can hold besides the usual kinds. */
  more?: string[];
  onAdd: (draft: Draft, fresh: Fresh) => unknown;
}

export function Commands({ editor, title, tags, isInvoked = false, more = [], onAdd }: Props): ReactNode {
  const { role, root, edit } = editor;
  const pick = (name: string, group: string): void => {
    const action = group === "Actions" && role?.actions.find((it) => it.name === name);
    const own: Fresh = {
      name,
      attributes: {
        ...(name === "assign" && { location: dataOf(root)[0] ?? "" }),
        ...KINDS[name]?.[1],
        ...(name === "elseif" && { cond: "true" }),
      },
    };
    const others: Record<string, Fresh> = {
      "another action": callOf({ name: "act", about: "", arguments: [] }, isInvoked ? "invoke" : "send"),
      "a chart": { name: "invoke", attributes: { src: "other.scxml" } },
    };
    edit(
      (draft) =>
        void onAdd(draft, action ? callOf(action, isInvoked ? "invoke" : "send", role) : (others[name] ?? own)),
    );
  };
  const others = [
    ...(!role || role.isOpen ? ["another action"] : []),
    ...(isInvoked ? ["a chart"] : [...Object.keys(KINDS), ...more]),
  ];
  return (
    <Section
      title={title}
      tools={
        <Picker
          label={`Add to ${title}`}
          text="Add"
          choices={{ Actions: role?.actions.map((it) => it.name) ?? [], Others: others }}
          onPick={pick}
        />
      }
    >
      {tags.map((tag, at) => (
        <div key={at} className="dg-card">
          <div className="row">
            <code className="grow">{actionAttribute(tag) ? "action" : kindOf(tag)}</code>
            {at > 0 && (
              <IconButton
                icon={ArrowUp}
                label="Earlier"
                onClick={() => edit((draft) => void shift(draft, tag, tags, -1))}
              />
            )}
            <IconButton
              icon={X}
              label={`Remove from ${title}`}
              onClick={() => edit((draft) => removeInside(draft, tag))}
            />
          </div>
          <Command editor={editor} tag={tag} />
        </div>
      ))}
    </Section>
  );
}

function Command({ editor, tag }: { editor: Editor; tag: Tag }): ReactNode {
  const [{ role, edit }, kind, named] = [editor, kindOf(tag), actionAttribute(tag)];
  const [action, params] = [
    named && role?.actions.find((it) => it.name === valueOf(tag, named)),
    childrenOf(tag, "param"),
  ];
  const fields = action ? action.arguments : [];
  const attributes = new Set([
    ...(named ? [] : (KINDS[kind]?.[0] ?? [])),
    ...tag.attributes.map((it) => it.name).filter((it) => !named || ![named, "type"].includes(it)),
  ]);
  const changeAction = (name: string): void =>
    edit((draft) => {
      const next = role?.actions.find((it) => it.name === name);
      draft.set(tag, named ?? "", name);
      if (!next) return;
      for (const param of params)
        if (!next.arguments.some((it) => it.name === valueOf(param, "name"))) draft.remove(param);
      for (const fresh of callOf(next, "invoke", role).children ?? [])
        if (!params.some((it) => valueOf(it, "name") === fresh.attributes?.name)) add(draft, tag, fresh);
    });
  const names = role?.actions.map((it) => it.name) ?? [];
  const argument = (name: string): ReactNode => {
    const [field, param] = [fields.find((it) => it.name === name), params.find((it) => valueOf(it, "name") === name)];
    return (
      <TextField
        key={name}
        label={name}
        hint={field && field.holds + (field.isOptional ? ", optional" : "")}
        value={valueOf(param, "expr") || valueOf(param, "location")}
        choices={[...(field ? values(field, role) : []), ...dataOf(tag)]}
        onCommit={(value) => edit((draft) => setArgument(draft, tag, name, value))}
      />
    );
  };
  const isOpen = !role || role.isOpen;
  return (
    <>
      {named &&
        (isOpen ? (
          <TextField label="Action" value={valueOf(tag, named)} choices={names} onCommit={changeAction} />
        ) : (
          <ChoiceField label="Action" value={valueOf(tag, named)} choices={names} onPick={changeAction} />
        ))}
      {[...new Set([...fields.map((it) => it.name), ...params.map((it) => valueOf(it, "name"))])].map(argument)}
      {(named ? isOpen : ["invoke", "send"].includes(kind)) && (
        <TextField
          label="Argument"
          hint="The name of a new one"
          value=""
          onCommit={(name) => edit((draft) => setArgument(draft, tag, name, "null"))}
        />
      )}
      {[...attributes].map((name) => (
        <AttributeField
          key={name}
          editor={editor}
          tag={tag}
          name={name}
          choices={name === "location" ? dataOf(tag) : name === "cond" ? guards(tag, role) : []}
        />
      ))}
      {kind === "script" && (
        <TextField label="Code" value={textOf(tag)} onCommit={(code) => edit((draft) => draft.setText(tag, code))} />
      )}
      {["if", "foreach"].includes(kind) && (
        <Commands
          editor={editor}
          title="Then"
          tags={commandsOf(tag)}
          more={kind === "if" ? ["elseif", "else"] : []}
          onAdd={(draft, fresh) => add(draft, tag, fresh)}
        />
      )}
    </>
  );
}
