import { FilePlus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { baseName } from "../../api/names";
import { useScenario } from "../../app/scenario";
import { useWorkspace } from "../../app/workspace";
import { openFile } from "../../documents/places";
import { IconButton, Panel, Tree, type TreeNode } from "../../ui";
import { Unsaved } from "./FileTabs";
import { NewFile } from "./NewFile";

const leaf = (file: string): TreeNode => ({
  id: file,
  title: file,
  label: (
    <>
      {baseName(file)}
      <Unsaved file={file} />
    </>
  ),
});

/** A folder's id starts with `/`, as no file's in it does. */
function nest(files: string[], folder = ""): TreeNode[] {
  const below = files.filter((file) => file.includes("/", folder.length));
  const folders = new Set(below.map((file) => file.slice(0, file.indexOf("/", folder.length) + 1)));
  return [
    ...[...folders].map((inner) => ({
      id: `/${inner}`,
      label: inner.slice(folder.length, -1),
      children: nest(
        below.filter((file) => file.startsWith(inner)),
        inner,
      ),
    })),
    ...files.filter((file) => !file.includes("/", folder.length)).map(leaf),
  ];
}

export function FileList({ chosen }: { chosen?: string }): ReactNode {
  const description = useScenario((state) => state.description);
  const all = useWorkspace((state) => state.workspace?.files) ?? [];
  const [isCreating, setCreating] = useState(false);
  const own = (description?.files ?? []).map(({ file }) => {
    const mind = description?.minds.find((it) => it.file === file && it.isPlaying);
    return { ...leaf(file), detail: mind && (mind.layer && mind.layer !== "main" ? mind.layer : mind.role) };
  });
  const nodes = [
    { id: "//own", label: <strong>This scenario</strong>, isOpen: true, children: own },
    {
      id: "//rest",
      label: <strong>{own.length ? "Others in the folder" : "This folder"}</strong>,
      isOpen: true,
      children: nest(all.filter((file) => !own.some((it) => it.id === file))),
    },
  ].filter((group) => group.children.length);
  return (
    <Panel title="Files" tools={<IconButton icon={FilePlus} label="New file" onClick={() => setCreating(true)} />}>
      {nodes.length > 0 && (
        <Tree label="Files" nodes={nodes} chosen={chosen} onChoose={(node) => node.children ?? openFile(node.id)} />
      )}
      {isCreating && <NewFile onClose={() => setCreating(false)} />}
    </Panel>
  );
}
