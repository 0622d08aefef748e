/** CodeMirror, in a shadow root: there it adopts its styles, where our policy would refuse a style element. */

import { defaultKeymap, history, historyKeymap, indentWithTab, isolateHistory } from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { ReactiveElement } from "lit";
import type { ProjectFile } from "../../wearer";

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--coral)" },
  { tag: tags.string, color: "var(--sea)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--amber)" },
  { tag: tags.comment, color: "var(--quiet)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "600" },
]);

const theme = EditorView.theme({
  "&": { maxHeight: "60vh", background: "var(--well)", fontSize: "0.85rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
  ".cm-content, .cm-gutter": { minHeight: "16rem" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { border: "0", background: "var(--well)", color: "var(--quiet)" },
  ".cm-specialChar": { color: "var(--red)" },
  ".cm-panels": {
    zIndex: "auto",
    borderColor: "var(--line)",
    background: "var(--panel)",
    color: "var(--ink)",
  },
  ".cm-panel.cm-search": { paddingRight: "2rem", "& label": { fontSize: "inherit" } },
  ".cm-panel.cm-search [name=close]": { padding: "0.3rem 0.5rem", color: "inherit", fontSize: "1.2rem" },
  ".cm-button[name=select]": { display: "none" }, // there is one selection at a time
  ".cm-textfield, .cm-button": {
    padding: "0.25rem 0.5rem",
    border: "1px solid var(--edge)",
    borderRadius: "0.4rem",
    background: "var(--panel)",
    color: "inherit",
    font: "inherit",
  },
  ".cm-textfield": { maxWidth: "100%", fontSize: "1rem" }, // a phone zooms in on anything smaller
  ".cm-searchMatch": { background: "none", outline: "1px solid var(--amber)" },
  ".cm-searchMatch-selected": { outlineWidth: "3px" },
  ".at-fault": {
    background: "color-mix(in srgb, var(--red) 10%, var(--panel))",
    boxShadow: "inset 3px 0 var(--red)",
  },
});

const TAB_FREE_MS = 2000;
const fault = new Compartment();
/** Each file keeps its cursor and undo history while another is open. */
const states = new WeakMap<ProjectFile, EditorState>();

export class CodeEditor extends ReactiveElement {
  static override properties = { file: {}, path: {}, faultLine: {} };
  declare file: ProjectFile;
  declare path: string;
  declare faultLine: number;
  private view?: EditorView;

  override updated(changes: Map<string, unknown>) {
    this.view ??= new EditorView({ parent: this.renderRoot, root: this.renderRoot as ShadowRoot });
    if (changes.has("file") || changes.has("path")) {
      if (!changes.has("file")) states.delete(this.file); // renamed, perhaps to another language
      this.view.setState(states.get(this.file) ?? stateFor(this.file));
    }
    const line = this.line(this.faultLine);
    const marks = Decoration.set(line ? [Decoration.line({ class: "at-fault" }).range(line.from)] : []);
    this.view.dispatch({ effects: fault.reconfigure(EditorView.decorations.of(marks)) });
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.view?.destroy();
  }

  async goTo(number: number) {
    await this.updateComplete;
    this.view?.dispatch({ selection: { anchor: this.line(number)?.from ?? 0 }, scrollIntoView: true });
    this.view?.focus();
  }

  /** For a phone, which has no Ctrl. */
  openSearch() {
    if (this.view) openSearchPanel(this.view);
  }

  /** As one edit, which can be undone. */
  replaceAll(text: string) {
    const changes = { from: 0, to: this.view?.state.doc.length, insert: text };
    this.view?.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  private line(number: number) {
    const { doc } = (this.view as EditorView).state;
    return number ? doc.line(Math.min(number, doc.lines)) : undefined;
  }
}

/** CodeMirror would not do so if Escape also drops a selection, such as one that a search left. */
function freeTab(view: EditorView) {
  view.setTabFocusMode(TAB_FREE_MS);
  return false;
}

function stateFor(file: ProjectFile) {
  const tell = ({ dom }: EditorView, type: string, detail?: string) =>
    dom.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  return EditorState.create({
    doc: file.content,
    extensions: [
      lineNumbers(),
      history(),
      search({ top: true }),
      highlightSpecialChars({ addSpecialChars: /[\u202a-\u202e\u2060-\u2069]/ }),
      indentUnit.of("    "),
      file.path.endsWith(".py")
        ? [python(), indentOnInput(), bracketMatching(), syntaxHighlighting(colours)]
        : [],
      keymap.of([
        { key: "Mod-Enter", run: (view) => tell(view, "run") },
        { key: "Escape", run: freeTab },
        indentWithTab,
        ...searchKeymap,
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      theme,
      fault.of([]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": file.path, tabindex: "0" }),
      EditorView.updateListener.of(({ view, state, docChanged }) => {
        states.set(file, state);
        if (docChanged) tell(view, "edited", state.doc.toString());
      }),
    ],
  });
}

customElements.define("code-editor", CodeEditor);
