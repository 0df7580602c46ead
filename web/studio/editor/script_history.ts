// The script's undo history, which the editor holds and the inspector also uses.
import { redo, redoDepth, undo, undoDepth } from "@codemirror/commands";
import type { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { Studio } from "../studio.ts";

export class ScriptHistory {
  readonly canUndo = signal(false);
  readonly canRedo = signal(false);
  #view: EditorView | undefined;

  /** The editor calls this whenever its state changes. */
  track(view: EditorView) {
    this.#view = view;
    this.canUndo.value = undoDepth(view.state) > 0;
    this.canRedo.value = redoDepth(view.state) > 0;
  }

  readonly undo = () => void (this.#view && undo(this.#view));
  readonly redo = () => void (this.#view && redo(this.#view));

  /** Gives the editor's keys for undo and redo to another part of the page. */
  readonly onKeyDown = (event: KeyboardEvent) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    if (key === "y" || event.shiftKey) this.redo();
    else this.undo();
  };
}

const histories = new WeakMap<Studio, ScriptHistory>();

export function historyOf(studio: Studio): ScriptHistory {
  const history = histories.get(studio) ?? new ScriptHistory();
  histories.set(studio, history);
  return history;
}
