import { Code, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { isRecorded } from "../../../api/names";
import { Button, Diagnostics, IconButton } from "../../../ui";
import type { Tag } from "../xml/parse";
import type { Editor } from "./editing";
import { focusSelected } from "./keys";
import { askAbout, showInText, type Status } from "./live";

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
