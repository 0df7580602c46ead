// What the editor draws in and around the text: wrapped lines' indents, and colour swatches.
import type { Range } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  MatchDecorator,
  ViewPlugin,
} from "@codemirror/view";

const MAX_INDENT = 16;

function indents({ state, viewport }: EditorView): DecorationSet {
  const lines: Range<Decoration>[] = [];
  for (let at = viewport.from; at <= viewport.to;) {
    const line = state.doc.lineAt(at);
    const columns = Math.min(line.text.search(/[^ ]|$/), MAX_INDENT) + 4;
    lines.push(Decoration.line({ attributes: { style: `--hang:${columns}ch` } }).range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(lines);
}

/** Wraps long lines, and indents their continuations. */
export const hangingWrap = [
  EditorView.lineWrapping,
  ViewPlugin.define(
    (view) => ({
      lines: indents(view),
      update({ docChanged, viewportChanged }) {
        if (docChanged || viewportChanged) this.lines = indents(view);
      },
    }),
    { decorations: (plugin) => plugin.lines },
  ),
  EditorView.theme({
    ".cm-line": {
      paddingLeft: "calc(6px + var(--hang, 0px))",
      textIndent: "calc(-1 * var(--hang, 0px))",
    },
  }),
];

const colorLiterals = new MatchDecorator({
  regexp: /["'](#[\da-f]{6}(?:[\da-f]{2})?)["']/gi,
  decoration: ([, color]) =>
    Decoration.mark({ class: "code-color", attributes: { style: `--swatch:${color}` } }),
});

export const colorSwatches = ViewPlugin.define(
  (view) => ({
    swatches: colorLiterals.createDeco(view),
    update(update) {
      this.swatches = colorLiterals.updateDeco(update, this.swatches);
    },
  }),
  { decorations: (plugin) => plugin.swatches },
);
