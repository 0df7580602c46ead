// What the script's editor and the editor of other files share.
import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentWithTab,
  isolateHistory,
} from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import type { TextChange } from "../engine/protocol.ts";
import { hangingWrap } from "./decorations.ts";
import { theme } from "./theme.ts";
import "./editor.css";

/** The page runs the script on Ctrl+Enter. */
export const standardKeys = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");

const FOLLOWING = "input.follow";

export function editing(label: string, onChange: (text: string) => void): Extension {
  return [
    theme,
    lineNumbers(),
    hangingWrap,
    highlightSpecialChars(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    history(),
    indentOnInput(),
    bracketMatching(),
    closeBrackets(),
    search({ top: true }),
    EditorState.phrases.of({
      next: "Next",
      previous: "Previous",
      replace: "Replace",
      "replace all": "All",
      "match case": "Case",
      regexp: "Regex",
      "by word": "Word",
    }),
    EditorState.tabSize.of(4),
    keymap.of([
      ...closeBracketsKeymap,
      ...searchKeymap,
      ...standardKeys,
      ...historyKeymap,
      { key: "Tab", run: acceptCompletion },
      indentWithTab,
    ]),
    EditorView.contentAttributes.of({
      "aria-label": label,
      "aria-description": "To leave the editor, press Escape and then Tab.",
    }),
    EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((each) => each.docChanged && !each.isUserEvent(FOLLOWING))) {
        onChange(state.doc.toString());
      }
    }),
  ];
}

export function nearestLine({ doc }: EditorState, line: number) {
  return doc.line(Math.max(1, Math.min(Math.floor(line), doc.lines)));
}

/** Returns the shortest one change that turns a text into another. */
function difference(before: string, after: string): TextChange {
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from: start, to: before.length - end, insert: after.slice(start, after.length - end) };
}

/** Follows a text that was changed elsewhere, by an edit that is one step to undo. */
export function follow(view: EditorView, text: string) {
  const [before, after] = [view.state.doc.toString(), view.state.toText(text).toString()];
  if (before !== after) {
    view.dispatch({
      changes: difference(before, after),
      userEvent: FOLLOWING,
      annotations: isolateHistory.of("full"),
    });
  }
}
