import { X } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { create } from "zustand";
import { useShallow } from "zustand/react/shallow";
import { baseName } from "../../api/names";
import { navigate, useRoute } from "../../app/route";
import { useScenario } from "../../app/scenario";
import { isDirty, useDocuments } from "../../documents/store";

/** The open files of each scenario. Those of its own that have edits stay open. */
const useTabs = create<Record<string, string[]>>(() => ({}));

export function Unsaved({ file }: { file: string }): ReactNode {
  const document = useDocuments((all) => all.get(file));
  return document && isDirty(document) && <span className="unsaved" role="img" aria-label="unsaved" />;
}

export function FileTabs({ file, children }: { file: string; children?: ReactNode }): ReactNode {
  const key = useRoute((route) => `in ${route.scenario}`);
  const files = useTabs((all) => all[key]) ?? [];
  // Edits that come back from an earlier visit would otherwise be played unseen.
  const own = useScenario((state) => state.description?.files);
  const edited = useDocuments(
    useShallow((all) =>
      [...all.values()].filter((it) => isDirty(it) && own?.some(({ file }) => file === it.file)).map((it) => it.file),
    ),
  );
  useEffect(
    () => useTabs.setState((all) => ({ [key]: [...new Set([...(all[key] ?? []), file, ...edited])] })),
    [key, file, edited],
  );
  const show = (file?: string): void => navigate({ file, line: undefined, column: undefined });
  const close = (closed: string): void => {
    const rest = files.filter((it) => it !== closed);
    useTabs.setState({ [key]: rest });
    if (closed === file) show(rest[Math.max(0, files.indexOf(closed) - 1)]);
  };
  return (
    <nav className="file-tabs" aria-label="Open files">
      {children}
      {files.map((it) => (
        <span key={it} className={it === file ? "chosen" : undefined}>
          <button type="button" title={it} aria-current={it === file} onClick={() => show(it)}>
            {baseName(it)}
            <Unsaved file={it} />
          </button>
          {files.length > 1 && !edited.includes(it) && (
            <button type="button" className="close" aria-label={`Close ${baseName(it)}`} onClick={() => close(it)}>
              <X />
            </button>
          )}
        </span>
      ))}
    </nav>
  );
}
