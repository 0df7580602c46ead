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

interface Mark {
  readonly offset: number;
  readonly message: string;
}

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

function markOf(state: EditorState, error: ScriptError | undefined): Mark | undefined {
  if (error?.line === undefined) return undefined;
  const line = state.doc.line(Math.max(1, Math.min(error.line, state.doc.lines)));
  return { offset: line.from, message: error.message };
}

const field = StateField.define<Mark | undefined>({
  create: () => undefined,
  update(mark, { effects, changes, state }) {
    const effect = effects.findLast((each) => each.is(setError));
    if (effect) return markOf(state, effect.value);
    return mark && !changes.empty ? { ...mark, offset: changes.mapPos(mark.offset, 1) } : mark;
  },
});

export const errorMark = [
  field,
  EditorView.decorations.compute([field], (state) => {
    const mark = state.field(field);
    if (!mark) return Decoration.none;
    const line = state.doc.lineAt(mark.offset);
    return Decoration.set([
      Decoration.line({ class: "code-error-line" }).range(line.from),
      Decoration.widget({ widget: new Message(mark.message), block: true, side: 1 }).range(line.to),
    ]);
  }),
  gutterLineClass.compute([field], (state) => {
    const mark = state.field(field);
    return RangeSet.of(mark ? [errorNumber.range(state.doc.lineAt(mark.offset).from)] : []);
  }),
];
