import "@xyflow/react/dist/base.css";
import "./diagrams.css";
import { ReactFlowProvider } from "@xyflow/react";
import { CircleAlert, Code } from "lucide-react";
import type { ComponentType, PointerEvent, ReactNode } from "react";
import { Button, Empty } from "../../../ui";
import { Malformed } from "../xml/parse";
import { useGhost } from "./drag";
import { useEditor, type Editor } from "./editing";
import { placeOf, showInText } from "./live";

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
