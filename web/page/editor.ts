// The editor. The core finds its highlights, completions, hovers, mistakes and repairs.

import {
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import * as view from "@codemirror/view";

import { element, paragraph } from "./dom.ts";
import type { Highlight, Kind, Range, Repair, Report, Task, Value } from "./protocol.ts";

const { Decoration, EditorView } = view;

/** The word that ends at the cursor. */
const WORD = /[\p{ID_Continue}]*$/u;

const setHighlights = StateEffect.define<view.DecorationSet>();
/** The marks move with the text until the core has new ones. */
const highlights = StateField.define<view.DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) => effects.find((it) => it.is(setHighlights))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

interface Surroundings {
  /** Asks the core about the text as it is now. */
  ask: <K extends Kind>(task: Task<K>) => Promise<Value<K> | null>;
  changed: () => void;
}

export class Editor {
  readonly #view: view.EditorView;
  readonly #extensions: Extension;

  constructor(parent: HTMLElement, { ask, changed }: Surroundings) {
    this.#extensions = [
      view.lineNumbers(),
      view.highlightActiveLineGutter(),
      view.highlightSpecialChars(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Spec" }),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      history(),
      highlights,
      autocompletion({ override: [(context) => complete(context, ask)], icons: false }),
      view.hoverTooltip((_, offset) => hover(offset, ask), { hideOnChange: true }),
      view.keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.updateListener.of((update) => update.docChanged && changed()),
    ];
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Begins another document, with a history of its own. */
  load(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
  }

  /** Changes only the part that differs, so that the cursor stays. It can be undone. */
  rewrite(text: string): void {
    const old = this.text;
    let [from, kept] = [0, 0];
    while (from < old.length && old[from] === text[from]) from++;
    while (from + kept < Math.min(old.length, text.length) && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
    if (old === text) return;
    this.#view.dispatch({ changes: { from, to: old.length - kept, insert: text.slice(from, text.length - kept) } });
  }

  /** Undoes or redoes an edit, if a key that was pressed elsewhere would do that here. */
  undoBy(event: KeyboardEvent): void {
    const isForHistory = (event.ctrlKey || event.metaKey) && ["z", "y"].includes(event.key.toLowerCase());
    if (isForHistory && view.runScopeHandlers(this.#view, event, "editor")) event.preventDefault();
  }

  highlight(tokens: Highlight[]): void {
    const marks = tokens.filter(([from, to, kind]) => from < to && kind !== "name");
    const ranges = marks.map(([from, to, kind]) => Decoration.mark({ class: `token-${kind}` }).range(from, to));
    this.#view.dispatch({ effects: setHighlights.of(Decoration.set(ranges, true)) });
  }

  /** The reports must be about the text as it is now. */
  underline(reports: Report[]): void {
    const text = this.text;
    const diagnostics = reports.flatMap(({ severity, message, help, labels, repairs }): Diagnostic[] => {
      const range = labels.find((label) => label.range)?.range;
      const renderMessage = (): Node => element("div", "", paragraph("", message), paragraph("help", help ?? ""));
      const actions = repairs.map((it) => ({ name: it.title.replaceAll("`", ""), apply: () => this.repair(it, text) }));
      return range ? [{ ...range, severity, message, renderMessage, actions }] : [];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  /** Does nothing unless the text is still the one that the repair was made for. */
  repair({ changes }: Repair, text: string): void {
    if (text !== this.text) return;
    this.#view.dispatch({ changes, scrollIntoView: true });
    this.#view.focus();
  }

  select({ from, to }: Range): void {
    const end = this.#view.state.doc.length;
    this.#view.dispatch({ selection: { anchor: Math.min(from, end), head: Math.min(to, end) }, scrollIntoView: true });
    this.#view.focus();
  }
}

async function complete(context: CompletionContext, ask: Surroundings["ask"]): Promise<CompletionResult | null> {
  const line = context.state.doc.lineAt(context.pos);
  const before = context.state.sliceDoc(Math.max(line.from, context.pos - 100), context.pos);
  const word = WORD.exec(before)?.[0] ?? "";
  if (!context.explicit && !/^[\p{ID_Start}_]/u.test(word)) return null;

  const words = (await ask({ kind: "complete", offset: context.pos })) ?? [];
  // Enter after a whole word must begin a new line, and not take a longer word.
  if (!context.explicit && words.some(({ label }) => label === word)) return null;
  const options = words.map(({ label, kind, detail }) => ({ label, type: kind, detail: detail.replaceAll("`", "") }));
  const fitting = options.filter(({ label }) => label.toLowerCase().startsWith(word.toLowerCase()));
  return { from: context.pos - word.length, options: fitting };
}

async function hover(offset: number, ask: Surroundings["ask"]): Promise<view.Tooltip | null> {
  const found = await ask({ kind: "hover", offset });
  if (!found) return null;
  const dom = element("div", "hover", ...found.text.split("\n\n").map((text) => paragraph("", text)));
  return { pos: found.range.from, end: found.range.to, above: true, create: () => ({ dom }) };
}
