import { unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { useEffect, useRef, type ReactNode } from "react";
import { baseName } from "../../api/names";
import { overwrite, revert, useComparing } from "../../documents/saving";
import { useDocuments } from "../../documents/store";
import { look } from "../../editor/look";
import { Badge, Button, Dialog } from "../../ui";

export default function Conflict({ file }: { file: string }): ReactNode {
  const { text, conflict } = useDocuments((all) => all.get(file)) ?? {};
  const parent = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!parent.current || !conflict) return;
    const difference = unifiedMergeView({
      original: conflict.text,
      mergeControls: false,
      gutter: false,
      collapseUnchanged: {},
    });
    const label = EditorView.contentAttributes.of({ "aria-label": "Differences" });
    const view = new EditorView({
      parent: parent.current,
      doc: text,
      extensions: [
        look(file),
        lineNumbers(),
        label,
        EditorView.lineWrapping,
        EditorState.readOnly.of(true),
        difference,
      ],
    });
    return () => view.destroy();
  }, [file, text, conflict]);
  if (!conflict) return null;
  const close = (): void => useComparing.setState({ file: undefined });
  const buttons = (
    <>
      {conflict.version !== null && (
        <Button
          onClick={() => {
            close();
            revert(file);
          }}
        >
          Take the disk’s
        </Button>
      )}
      <Button
        tone="primary"
        onClick={() => {
          close();
          void overwrite(file, conflict);
        }}
      >
        Save mine
      </Button>
    </>
  );
  return (
    <Dialog
      title={`${baseName(file)} has ${conflict.version === null ? "been deleted" : "changed on the disk"}`}
      isWide
      onClose={close}
      buttons={buttons}
    >
      <p className="row">
        <Badge tone="danger">On the disk</Badge>
        <Badge tone="good">Mine</Badge>
        <span className="muted">If you take the disk’s, Undo brings yours back.</span>
      </p>
      <div ref={parent} className="difference" />
    </Dialog>
  );
}
