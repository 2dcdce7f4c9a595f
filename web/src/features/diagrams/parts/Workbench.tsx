import "@xyflow/react/dist/base.css";
import "./diagrams.css";
import { ReactFlowProvider } from "@xyflow/react";
import { CircleAlert, Code, Trash2 } from "lucide-react";
import type { ComponentType, PointerEvent, ReactNode } from "react";
import { isRecorded } from "../../../api/names";
import { Button, Diagnostics, Empty, IconButton, type Shortcut } from "../../../ui";
import { Malformed, type Tag } from "../xml/parse";
import { useGhost } from "./drag";
import { useEditor, type Editor } from "./editing";
import { askAbout, placeOf, showInText, type Status } from "./live";

interface Props {
  file: string;
  /** The name of the outermost element. */
  rootName: string;
  isLenient?: boolean;
  /** It gives a palette, a canvas and an inspector. */
  diagram: ComponentType<{ editor: Editor }>;
}

/** A field that is being typed in takes effect before a press elsewhere is handled. */
function finishTyping(press: PointerEvent): void {
  const field = document.activeElement;
  if (field instanceof HTMLTextAreaElement && press.target !== field) field.blur();
}

export function Workbench({ file, rootName, isLenient = false, diagram: Diagram }: Props): ReactNode {
  const read = useEditor(file, isLenient);
  const isOther = !(read instanceof Malformed) && read.root.name.replace(/^.*:/, "") !== rootName;
  const editor = isOther ? new Malformed(`its outermost element is not <${rootName}>`, read.root.from) : read;
  if (editor instanceof Malformed)
    return (
      <Empty icon={CircleAlert} title="This text cannot be drawn">
        Line {placeOf(file, editor.at).line}: {editor.message}
        <Button icon={Code} onClick={() => showInText(file, editor.at)}>
          Mend it in the text
        </Button>
      </Empty>
    );
  return (
    <ReactFlowProvider>
      <div className="dg-frame" onPointerDownCapture={finishTyping}>
        <div className="dg-workbench">
          <Diagram editor={editor} />
        </div>
      </div>
      <Ghost />
    </ReactFlowProvider>
  );
}

function Ghost(): ReactNode {
  const { ghost } = useGhost();
  return (
    ghost && (
      <span className="dg-ghost" style={{ left: ghost.x + 10, top: ghost.y + 10 }}>
        {ghost.text}
      </span>
    )
  );
}

const focusOn = (selector: string) => (): void => document.querySelector<HTMLElement>(selector)?.focus();

export function focusSelected(): void {
  const canvas = document.querySelector<HTMLElement>(".dg-canvas");
  (canvas?.querySelector<HTMLElement>("[aria-current=true]") ?? canvas)?.focus({ preventScroll: true });
}

export function focusFields(): void {
  const first = document.querySelector<HTMLTextAreaElement>(".dg-inspector textarea");
  first?.focus();
  first?.select();
}

/** The keys that both diagrams have. */
export function commonShortcuts({ file }: Editor, tag: Tag, remove: () => void): Shortcut[] {
  return [
    { keys: "A", label: "Add from the palette", run: focusOn(".dg-palette input") },
    { keys: "Enter", label: "Edit its fields; Escape comes back", run: focusFields },
    { keys: "Delete", label: "Delete", run: remove },
    { keys: "W", label: "Why not?", run: () => askAbout(file, tag.from) },
    { keys: "T", label: "Show in the text", run: () => showInText(file, tag.from) },
  ];
}

/** The fields of what is selected. */
export function Inspector(props: {
  editor: Editor;
  tag: Tag;
  title: string;
  status: Status;
  canAsk?: boolean;
  onRemove?: () => void;
  children: ReactNode;
}): ReactNode {
  const {
    editor: { file, xml },
    tag,
    title,
    status,
    canAsk = true,
    onRemove,
    children,
  } = props;
  return (
    <section
      className="dg-inspector"
      aria-label="Inspector"
      onKeyDown={(event) => event.key === "Escape" && focusSelected()}
    >
      <div className="toolbar">
        <h2 className="caption grow clip">{title}</h2>
        {canAsk && (
          <Button tone="quiet" onClick={() => askAbout(file, tag.from)}>
            Why not?
          </Button>
        )}
        <IconButton icon={Code} label="Show in the text" onClick={() => showInText(file, tag.from)} />
        {onRemove && <IconButton icon={Trash2} label="Delete" onClick={onRemove} />}
      </div>
      <div className="scroll" key={xml.tags.indexOf(tag)}>
        {status.problems.length > 0 && (
          <Diagnostics problems={status.problems.map((it) => ({ ...it, location: null }))} />
        )}
        <fieldset className="dg-fields" disabled={isRecorded(file)}>
          {children}
        </fieldset>
      </div>
    </section>
  );
}
