// A view of a document's text. The document store holds the history, so this passes edits to it and takes others' from it.

import { autocompletion, closeBrackets, closeBracketsKeymap, type CompletionSource } from "@codemirror/autocomplete";
import { defaultKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, StateField, Transaction, type Extension } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightActiveLineGutter,
  keymap,
  lineNumbers,
  type DecorationSet,
} from "@codemirror/view";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { baseName, isRecorded } from "../api/names";
import type { Diagnostic } from "../api/types";
import { useScenario } from "../app/scenario";
import { fileOf, tellGutterClick, useAskedPlace, useMarks } from "../documents/places";
import { dispatch, documentOf, onEdit, redo, undo } from "../documents/store";
import { rangeOf } from "../documents/text";
import { namesFor } from "./completion";
import { look } from "./look";

const fromStore = Annotation.define<true>();
const marked = new Compartment();

function extensions(file: string): Extension {
  const complete: CompletionSource = (context) => {
    const [word, { description }] = [context.matchBefore(/(\w[\w-]*)?/), useScenario.getState()];
    if (!description || !word || (!word.text && !context.explicit && !context.matchBefore(/[a-z]\.|\^/))) return null;
    const mind = description.minds.find((it) => it.file === file);
    const before = context.state.sliceDoc(Math.max(0, word.from - 80), word.from);
    const options = namesFor(mind ? [mind.sees] : description.roles, file, before);
    // A full stop may only end a sentence.
    return !word.text && !context.explicit && file.endsWith(".rules")
      ? null
      : { from: word.from, options, validFor: /^[\w-]*$/ };
  };
  const step = (move: typeof undo) => (): boolean => {
    move(file);
    return true;
  };
  return [
    look(file),
    lineNumbers({
      domEventHandlers: {
        click: (view, block) => {
          tellGutterClick({ file, line: view.state.doc.lineAt(block.from).number });
          return false;
        },
      },
    }),
    highlightActiveLineGutter(),
    highlightSelectionMatches(),
    bracketMatching(),
    closeBrackets(),
    indentOnInput(),
    indentUnit.of(/^(\t| {2,4})(?=\S)/m.exec(documentOf(file)?.text ?? "")?.[1] ?? "  "),
    EditorView.domEventHandlers({
      // The browser's own Undo, from a menu or a gesture, knows only what was typed in this element.
      beforeinput: ({ inputType }) =>
        inputType.startsWith("history") && step(inputType === "historyUndo" ? undo : redo)(),
    }),
    autocompletion({ override: [complete], icons: false }),
    keymap.of([
      { key: "Mod-z", run: step(undo) },
      { key: "Mod-Shift-z", run: step(redo) },
      { key: "Mod-y", run: step(redo) },
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      indentWithTab,
    ]),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({ "aria-label": `Text of ${baseName(file)}`, tabindex: "0" }),
    EditorState.readOnly.of(isRecorded(file)),
    marked.of([]),
  ];
}

function connect(file: string, parent: HTMLElement): [EditorView, () => void] {
  const { doc, selection } = documentOf(file)?.state ?? {};
  let isSending = false;
  const view = new EditorView({
    parent,
    doc,
    selection,
    extensions: extensions(file),
    scrollTo: selection && EditorView.scrollIntoView(selection.main.head, { y: "center" }),
    dispatchTransactions(transactions, view) {
      view.update(transactions);
      isSending = true;
      for (const own of transactions.filter((it) => !it.annotation(fromStore) && (it.docChanged || it.selection))) {
        dispatch(file, {
          changes: own.changes,
          selection: own.newSelection,
          userEvent: own.annotation(Transaction.userEvent),
        });
      }
      isSending = false;
    },
  });
  const stop = onEdit(({ file: edited, transaction: { changes, selection, scrollIntoView } }) => {
    if (edited === file && !isSending)
      view.dispatch({ changes, selection, scrollIntoView, annotations: fromStore.of(true) });
  });
  return [view, stop];
}

/** The document must have been loaded, as by `useDocument`. */
export function TextEditor({ file, problems }: { file: string; problems?: Diagnostic[] }): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const [asked, marks] = [useAskedPlace(file), useMarks()];
  useEffect(() => {
    if (!parent.current) return;
    const [view, stop] = connect(file, parent.current);
    setView(view);
    // A problem or a notice that appears takes room, and must not hide the line that is being typed.
    const observer = new ResizeObserver(
      () => view.hasFocus && view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head) }),
    );
    observer.observe(parent.current);
    return () => {
      observer.disconnect();
      stop();
      view.destroy();
    };
  }, [file]);
  useEffect(() => {
    const own = (problems ?? []).flatMap(({ severity, message, help, location }) =>
      view && location && fileOf(location.file) === file
        ? [{ ...rangeOf(view.state.doc, location), severity, message: help ? `${message}\n${help}` : message }]
        : [],
    );
    view?.dispatch(setDiagnostics(view.state, own));
  }, [view, file, problems]);
  useEffect(() => {
    if (!view) return;
    const own = Object.values(marks)
      .flat()
      .filter((mark) => fileOf(mark.file) === file);
    const lines = own.map((mark) =>
      Decoration.line({ class: `mark-${mark.kind}`, attributes: { title: mark.title ?? "" } }).range(
        rangeOf(view.state.doc, { line: mark.line }).from,
      ),
    );
    view.dispatch({ effects: marked.reconfigure(following(Decoration.set(lines, true))) });
  }, [view, file, marks]);
  useEffect(() => {
    if (!view || !asked) return;
    const anchor = rangeOf(view.state.doc, asked).from;
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    view.focus();
  }, [view, asked]);
  return <div ref={parent} className="text-editor" />;
}

/** Decorations that move with the text. */
function following(decorations: DecorationSet): Extension {
  return StateField.define({
    create: () => decorations,
    update: (old, { changes }) => old.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
}
