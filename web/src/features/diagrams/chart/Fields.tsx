// The inspector's fields for the chart, a state and a transition.

import { ArrowDown, ArrowUp, CircleDot, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "../../../ui";
import type { Editor } from "../parts/editing";
import { AttributeField, ChoiceField, Picker, Section, TextField } from "../parts/fields";
import { holds, valueOf, type Tag } from "../xml/parse";
import { Commands } from "./Commands";
import {
  add,
  addInside,
  connect,
  freeId,
  makeInitial,
  needId,
  removeInside,
  renameState,
  reparent,
  setEvent,
  shift,
} from "./edits";
import {
  canHold,
  childrenOf,
  commandsOf,
  idOf,
  initialsOf,
  kindOf,
  labelOf,
  nameOf,
  statesUnder,
  transitionsOf,
} from "./model";
import { events, guards } from "./suggestions";

interface Props {
  editor: Editor;
  tag: Tag;
}
const STAYS = "(stays where it is)";

function Data({ editor, tag }: Props): ReactNode {
  const fresh = { name: "data", attributes: { id: freeId(tag, "value"), expr: "0" } };
  return (
    <Section
      title="Data"
      tools={
        <Button
          tone="quiet"
          icon={Plus}
          aria-label="Add data"
          onClick={() => editor.edit((draft) => void addInside(draft, tag, "datamodel", fresh))}
        >
          Add
        </Button>
      }
    >
      {childrenOf(tag, "datamodel")
        .flatMap((it) => childrenOf(it, "data"))
        .map((data, at) => (
          <div key={at} className="dg-card">
            <div className="row">
              <AttributeField editor={editor} tag={data} name="id" label="Name" />
              <IconButton
                icon={X}
                label={`Remove ${idOf(data)}`}
                onClick={() => editor.edit((draft) => removeInside(draft, data))}
              />
            </div>
            <AttributeField editor={editor} tag={data} name="expr" label="At first" />
          </div>
        ))}
    </Section>
  );
}

export function ChartFields({ editor, tag }: Props): ReactNode {
  return (
    <>
      <p className="muted">
        Drag a state from the palette, and an action onto it. Drag a state's dot to another to join them.
      </p>
      <Data editor={editor} tag={tag} />
    </>
  );
}

function Priority({ editor, tag, follows }: Props & { follows: boolean }): ReactNode {
  const row = tag.parent ? transitionsOf(tag.parent) : [];
  const move = (by: 1 | -1) => (): void =>
    editor.edit((draft) => {
      const moved = shift(draft, tag, row, by);
      return follows && moved;
    });
  return (
    row.length > 1 && (
      <>
        <IconButton icon={ArrowUp} label="Try earlier" disabled={tag === row[0]} onClick={move(-1)} />
        <IconButton icon={ArrowDown} label="Try later" disabled={tag === row.at(-1)} onClick={move(1)} />
      </>
    )
  );
}

export function StateFields({ editor, tag }: Props): ReactNode {
  const [{ root, edit, select }, kind] = [editor, kindOf(tag)];
  const states = statesUnder(root);
  const parents = [root, ...states].filter((it) => canHold(it) && !holds(tag, it));
  const block = (title: string, wrapper: string): ReactNode => (
    <Commands
      editor={editor}
      title={title}
      tags={childrenOf(tag, wrapper).flatMap(commandsOf)}
      onAdd={(draft, fresh) => addInside(draft, tag, wrapper, fresh)}
    />
  );
  const canStart =
    kind !== "history" && tag.parent && kindOf(tag.parent) !== "parallel" && !initialsOf(tag.parent).includes(tag);
  return (
    <>
      <TextField label="Name" value={idOf(tag)} onCommit={(id) => edit((draft) => renameState(draft, tag, id))} />
      {canHold(tag) && (
        <Commands
          editor={editor}
          title="While here"
          isInvoked
          tags={childrenOf(tag, "invoke")}
          onAdd={(draft, fresh) => add(draft, tag, fresh)}
        />
      )}
      {kind !== "final" && (
        <Section
          title="Transitions"
          tools={
            <Picker
              label="Add a transition to"
              text="Add"
              choices={[...states.map(nameOf), STAYS]}
              onPick={(name) =>
                edit((draft) =>
                  connect(
                    draft,
                    tag,
                    states.find((it) => nameOf(it) === name),
                  ),
                )
              }
            />
          }
        >
          {transitionsOf(tag).map((it, at) => (
            <div key={at} className="row dg-way">
              <button type="button" className="grow clip" onClick={() => select(it)}>
                {valueOf(it, "target") && <strong>→ {valueOf(it, "target")} </strong>}
                <code>{labelOf(it).join(" ")}</code>
              </button>
              <Priority editor={editor} tag={it} follows={false} />
            </div>
          ))}
        </Section>
      )}
      {kind !== "history" && block("On entry", "onentry")}
      {kind !== "history" && block("On exit", "onexit")}
      {canHold(tag) && <Data editor={editor} tag={tag} />}
      <Section title="Place">
        <ChoiceField
          label="Inside"
          value={nameOf(tag.parent ?? root)}
          choices={parents.map(nameOf)}
          onPick={(name) => edit((draft) => reparent(draft, tag, parents.find((it) => nameOf(it) === name) ?? root))}
        />
        {canHold(tag) && (
          <ChoiceField
            label="Children"
            value={kind === "state" ? "one at a time" : "all together"}
            choices={["one at a time", "all together"]}
            onPick={() =>
              edit((draft) => {
                draft.set(tag, "initial", undefined);
                for (const initial of childrenOf(tag, "initial")) draft.remove(initial);
                draft.rename(tag, tag.name.replace(/\w+$/, kind === "state" ? "parallel" : "state"));
              })
            }
          />
        )}
        {kind === "history" && (
          <ChoiceField
            label="Depth"
            value={valueOf(tag, "type") || "shallow"}
            choices={["shallow", "deep"]}
            onPick={(type) => edit((draft) => draft.set(tag, "type", type))}
          />
        )}
        {canStart && (
          <Button icon={CircleDot} onClick={() => edit((draft) => makeInitial(draft, tag))}>
            Start here
          </Button>
        )}
      </Section>
    </>
  );
}

export function TransitionFields({ editor, tag }: Props): ReactNode {
  const { root, role, edit } = editor;
  const [states, source] = [statesUnder(root), tag.parent ?? root];
  const row = transitionsOf(source);
  const retarget = (name: string): void =>
    edit((draft) => {
      const target = states.find((it) => nameOf(it) === name);
      draft.set(tag, "target", target && needId(draft, target));
    });
  const sources = states.filter(canHold);
  return (
    <>
      {kindOf(source) !== "history" && (
        <>
          <TextField
            label="Event"
            hint="Needs none"
            value={valueOf(tag, "event")}
            choices={events(tag, role)}
            onCommit={(event) => edit((draft) => setEvent(draft, tag, event))}
          />
          <AttributeField
            editor={editor}
            tag={tag}
            name="cond"
            label="Guard"
            hint="Only if this holds"
            choices={guards(tag, role)}
          />
          <ChoiceField
            label="From"
            value={nameOf(source)}
            choices={sources.map(nameOf)}
            onPick={(name) =>
              edit((draft) => draft.move(tag, { parent: sources.find((it) => nameOf(it) === name) ?? source }))
            }
          />
        </>
      )}
      <ChoiceField
        label="To"
        value={valueOf(tag, "target") || STAYS}
        choices={[...states.map(nameOf), STAYS]}
        onPick={retarget}
      />
      {statesUnder(source).length > 0 && (
        <ChoiceField
          label="Type"
          value={valueOf(tag, "type") || "external"}
          choices={["external", "internal"]}
          onPick={(type) => edit((draft) => draft.set(tag, "type", type))}
        />
      )}
      {row.length > 1 && (
        <Section
          title={`Priority ${row.indexOf(tag) + 1} of ${row.length}`}
          tools={<Priority editor={editor} tag={tag} follows />}
        />
      )}
      <Commands
        editor={editor}
        title="Actions"
        tags={commandsOf(tag)}
        onAdd={(draft, fresh) => add(draft, tag, fresh)}
      />
    </>
  );
}
