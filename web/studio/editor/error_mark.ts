// Marks the script's error at its line, with the message under it.
import { type EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  gutterLineClass,
  GutterMarker,
  WidgetType,
} from "@codemirror/view";
import type { ScriptError } from "../engine/protocol.ts";
import { nearestLine } from "./editing.ts";

export const setError = StateEffect.define<ScriptError | undefined>();

class Message extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: Message) {
    return other.text === this.text;
  }

  toDOM() {
    const element = document.createElement("div");
    element.className = "code-error-message";
    element.textContent = this.text;
    return element;
  }
}

const errorNumber = new (class extends GutterMarker {
  override elementClass = "code-error-number";
})();

// The mark stays at its line number during edits. If the error moves, the next run says so.
const field = StateField.define<ScriptError | undefined>({
  create: () => undefined,
  update: (error, { effects }) =>
    effects.reduce((last, effect) => (effect.is(setError) ? effect.value : last), error),
});

function markedLine(state: EditorState) {
  const line = state.field(field)?.line;
  return line === undefined ? undefined : nearestLine(state, line);
}

export function errorMark(error: ScriptError | undefined) {
  return [
    field.init(() => error),
    EditorView.decorations.compute([field, "doc"], (state) => {
      const line = markedLine(state);
      if (!line) return Decoration.none;
      const widget = new Message(state.field(field)?.message ?? "");
      return Decoration.set([
        Decoration.line({ class: "code-error-line" }).range(line.from),
        Decoration.widget({ widget, block: true, side: 1 }).range(line.to),
      ]);
    }),
    gutterLineClass.compute([field, "doc"], (state) => {
      const line = markedLine(state);
      return RangeSet.of(line ? [errorNumber.range(line.from)] : []);
    }),
  ];
}
