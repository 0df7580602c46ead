// The console's input: a small editor that runs its text on Enter.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  completionStatus,
  selectedCompletion,
  setSelectedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import {
  history as undoHistory,
  historyKeymap,
  insertNewlineAndIndent,
} from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { signal } from "@preact/signals";
import { standardKeys } from "../editor/editing.ts";
import { luaLanguage } from "../editor/lua_language.ts";
import { theme } from "../editor/theme.ts";
import { tokenize } from "../editor/tokens.ts";
import type { Engine, Evaluation } from "../engine/protocol.ts";
import { History } from "./history.ts";
import type { Log } from "./log.ts";

async function complete(
  engine: Engine,
  context: CompletionContext,
): Promise<CompletionResult | null> {
  const before = context.state.sliceDoc(0, context.pos);
  const last = tokenize(before).at(-1);
  const atEnd = last?.to === before.length;
  const isWord = atEnd && (last.kind === "name" || last.kind === "keyword" || last.isOpen);
  if (!isWord && !context.explicit && !/[.:]$/.test(before)) return null;
  const found = await engine.complete(before).catch(() => undefined);
  const options = found?.candidates.map((text) => ({
    label: text.replace(/ = $/, ""),
    apply: text,
  }));
  return options ? { from: isWord ? last.from : context.pos, options } : null;
}

export class Prompt {
  readonly view: EditorView;
  /** How many entries have not finished. */
  readonly running = signal(0);
  /** The last result, for screen readers. */
  readonly result = signal("");
  readonly #history = new History();
  readonly #engine: Engine;
  readonly #log: Log;

  constructor(engine: Engine, log: Log) {
    this.#engine = engine;
    this.#log = log;
    this.view = new EditorView({
      extensions: [
        theme,
        luaLanguage,
        undoHistory(),
        indentOnInput(),
        bracketMatching(),
        // Nothing is selected at first, so that Enter runs what was typed.
        autocompletion({
          override: [(context) => complete(engine, context)],
          selectOnOpen: false,
          aboveCursor: true,
          icons: false,
        }),
        keymap.of([
          { key: "Enter", run: () => (void this.#submit(), true), shift: insertNewlineAndIndent },
          { key: "ArrowUp", run: () => this.#recall(-1) },
          { key: "ArrowDown", run: () => this.#recall(1) },
          { key: "Tab", run: () => this.#tab() },
          { key: "Ctrl-c", run: () => this.#interrupt() },
          ...standardKeys,
          ...historyKeymap,
        ]),
        placeholder("Type Lua, or help()"),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Lua prompt", enterkeyhint: "send" }),
      ],
    });
  }

  get #text(): string {
    return this.view.state.doc.toString();
  }

  #setText(insert: string) {
    const changes = { from: 0, to: this.view.state.doc.length, insert };
    this.view.dispatch({ changes, selection: { anchor: insert.length }, scrollIntoView: true });
  }

  async #submit() {
    const entry = this.#text;
    if (!entry.trim()) return;
    this.#setText("");
    const echo = this.#log.add([{ kind: "entry", text: entry }]);
    this.running.value++;
    const { outcome, text } = await this.#engine
      .evaluate(entry)
      .catch((error: Error): Evaluation => ({ outcome: "error", text: error.message }));
    this.running.value--;
    if (outcome === "incomplete") {
      const typedSince = this.#text;
      this.#log.remove(echo);
      this.#setText(entry);
      insertNewlineAndIndent(this.view);
      this.#setText(this.#text + typedSince);
      return;
    }
    this.#history.add(entry);
    this.result.value = text;
    if (text) this.#log.add([{ kind: outcome === "ok" ? "result" : "error", text }]);
  }

  /** In an entry of several lines, the arrows first move the cursor. */
  #recall(step: 1 | -1): boolean {
    const { doc, selection } = this.view.state;
    const isAtEdge = doc.lineAt(selection.main.head).number === (step < 0 ? 1 : doc.lines);
    const text = isAtEdge ? this.#history.move(step, this.#text) : undefined;
    if (text !== undefined) this.#setText(text);
    return text !== undefined;
  }

  /** Takes the selected completion, or else the first. In an empty prompt, Tab moves the focus. */
  #tab(): boolean {
    const { view } = this;
    if (completionStatus(view.state) === "active" && !selectedCompletion(view.state)) {
      view.dispatch({ effects: setSelectedCompletion(0) });
    }
    return this.#text !== "" && (acceptCompletion(view) || startCompletion(view));
  }

  #interrupt(): boolean {
    const interrupts = this.running.value > 0 && this.view.state.selection.main.empty;
    if (interrupts) this.#engine.stop();
    return interrupts;
  }
}
