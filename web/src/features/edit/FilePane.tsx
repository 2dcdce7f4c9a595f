import { CircleCheck, Code, Copy, Ellipsis, Redo2, RotateCcw, Save, Undo2 } from "lucide-react";
import { redoDepth, undoDepth } from "@codemirror/commands";
import { lazy, useEffect, useState, type ReactNode } from "react";
import { baseName, extensionOf, isBuiltIn, isOnDisk, isRecorded } from "../../api/names";
import { views } from "../../app/plugins";
import { useMind, useScenario } from "../../app/scenario";
import { keep, recall } from "../../app/storage";
import { useUnkept } from "../../documents/drafts";
import { onShowText } from "../../documents/places";
import { useProblems } from "../../documents/problems";
import { revert, save, useComparing } from "../../documents/saving";
import { isDirty, redo, undo, useDocument, useDocuments } from "../../documents/store";
import { TextEditor } from "../../editor/TextEditor";
import {
  Boundary,
  Button,
  Diagnostics,
  Failure,
  IconButton,
  Loading,
  Menu,
  Notice,
  Tabs,
  useShortcuts,
} from "../../ui";

const Conflict = lazy(() => import("./Conflict"));

export function FilePane({ file }: { file: string }): ReactNode {
  const { document, problems: unreadable } = useDocument(file);
  const [problems, mind, compared] = [useProblems(file), useMind(file), useComparing((state) => state.file)];
  const isChecking = useScenario((state) => state.isChecking);
  const isUnkept = useUnkept((all) => all[file]);
  const tabs = [
    ...views.filter((view) => view.extensions.includes(extensionOf(file))),
    { id: "text", label: "Text", icon: Code, component: undefined },
  ];
  const key = `view:${extensionOf(file)}`;
  const [chosen, setChosen] = useState(() => recall(key, ""));
  useEffect(() => onShowText((shown) => shown === file && setChosen("text")), [file]);
  const view = tabs.find((tab) => tab.id === chosen) ?? tabs[0];
  const saveAll = (): void =>
    useDocuments.getState().forEach((it) => isDirty(it) && isOnDisk(it.file) && save(it.file));
  useShortcuts("Edit", [
    { keys: "Mod+S", label: "Save", run: () => save(file) },
    { keys: "Mod+Shift+S", label: "Save all", run: saveAll },
    { keys: "Mod+Z", label: "Undo", run: () => undo(file) },
    { keys: "Mod+Shift+Z", label: "Redo", run: () => redo(file) },
    { keys: "Mod+Y", label: "Redo", run: () => redo(file) },
    { keys: "Mod+F", label: "Find and replace" },
    { keys: "Ctrl+Space", label: "Complete a name" },
    { keys: "Mod+/", label: "Comment lines out or in" },
    { keys: "Esc, Tab", label: "Leave the text" },
  ]);
  if (!document)
    return unreadable ? <Failure title={`${baseName(file)} cannot be opened`} problems={unreadable} /> : <Loading />;
  const isGone = (document.conflict ?? document.base).version === null;
  return (
    <>
      <div className="toolbar">
        {tabs.length > 1 && (
          <Tabs
            label="View"
            look="segmented"
            tabs={tabs}
            chosen={view?.id ?? ""}
            onChoose={(id) => {
              keep(key, id);
              setChosen(id);
            }}
          />
        )}
        <span className="grow clip muted plays">
          {mind && `${mind.isPlaying ? "Plays" : "Can play"} ${[mind.role, mind.layer].filter(Boolean).join(" › ")}`}
        </span>
        <IconButton icon={Undo2} label="Undo" disabled={!undoDepth(document.state)} onClick={() => undo(file)} />
        <IconButton icon={Redo2} label="Redo" disabled={!redoDepth(document.state)} onClick={() => redo(file)} />
        <Menu
          label="More"
          icon={Ellipsis}
          items={[
            { label: "Save all", icon: Save, run: saveAll },
            { label: "Discard my edits", icon: RotateCcw, isDisabled: !isDirty(document), run: () => revert(file) },
          ]}
        />
        {isOnDisk(file) && (
          <Button
            tone={isDirty(document) ? "primary" : "plain"}
            icon={Save}
            disabled={!isDirty(document) && !isGone}
            onClick={() => save(file)}
          >
            Save
          </Button>
        )}
        {isBuiltIn(file) && (
          <Button tone={isDirty(document) ? "primary" : "plain"} icon={Copy} onClick={() => save(file)}>
            <span>
              Copy<span className="edit-roomy"> to my folder</span>
            </span>
          </Button>
        )}
      </div>
      {isBuiltIn(file) && isDirty(document) && (
        <Notice>A built-in scenario cannot be changed. Copy it to your folder, and your edits go with it.</Notice>
      )}
      {isRecorded(file) && <Notice>This is the file as it was recorded, and cannot be edited.</Notice>}
      {isUnkept && (
        <Notice tone="warning">The browser has no room to keep these edits. Save them before you leave.</Notice>
      )}
      {isGone ? (
        <Notice tone="warning">This file is not on the disk. Saving creates it.</Notice>
      ) : (
        document.conflict && (
          <Notice tone="warning" action={<Button onClick={() => useComparing.setState({ file })}>Compare</Button>}>
            This file has changed on the disk.
          </Notice>
        )
      )}
      <div className="column">
        <Boundary key={view?.id}>
          {view?.component ? <view.component file={file} /> : <TextEditor file={file} problems={problems} />}
        </Boundary>
      </div>
      <section className="problems" aria-label="Problems" aria-busy={isChecking} tabIndex={0}>
        {problems.length ? (
          <Diagnostics problems={problems} />
        ) : (
          <p className="row muted">
            <CircleCheck />
            {isChecking ? "Checking" : "No problems"}
          </p>
        )}
      </section>
      {compared && (
        <Boundary>
          <Conflict file={compared} />
        </Boundary>
      )}
    </>
  );
}
