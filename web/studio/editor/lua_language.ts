// Highlights and indents Lua.
import {
  type IndentContext,
  indentService,
  StreamLanguage,
  type StringStream,
} from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import type { Extension } from "@codemirror/state";
import { KEYWORDS, Tokens } from "./tokens.ts";

/** `cur` is the mode's current scanner, which differs inside a string or a comment. */
type ModeState = { cur: unknown };
const SCANNER_OF_CODE = (lua.startState?.(2) as ModeState | undefined)?.cur;

/** CodeMirror's mode takes `a.b-c` for one name, so names are read here. */
function token(stream: StringStream, state: unknown): string | null {
  if ((state as ModeState).cur !== SCANNER_OF_CODE) return lua.token(stream, state);
  if (!stream.match(/^[A-Za-z_]\w*/)) {
    return lua.token(stream, state) ?? "punctuation";
  }
  const word = stream.current();
  if (KEYWORDS.has(word)) return ["true", "false", "nil"].includes(word) ? "atom" : "keyword";
  if (stream.match(/^\s*[({"']/, false)) return "variableName.function";
  const before = stream.string.slice(Math.max(0, stream.start - 40), stream.start);
  const isKey = /(?:[{,]|^\s)\s*$/.test(before) && !/\b(?:local|for)\s[\w\s,]*$/.test(before);
  return isKey && stream.match(/^\s*=(?!=)/, false) ? "propertyName" : "variableName";
}

/** Indents by one level from the line of the open bracket, however many that line opens. */
function indentation(context: IndentContext, offset: number): number {
  const tokens = new Tokens(context.state.sliceDoc(0, offset));
  const opener = tokens.list[tokens.openAfter(tokens.list.length - 1)];
  if (!opener) return 0;
  const closes = /^\s*(?:[\])}]|(?:end|else|elseif|until)\b)/.test(context.textAfterPos(offset));
  return context.lineIndent(opener.from, -1) + (closes ? 0 : context.unit);
}

export const luaLanguage: Extension = [
  StreamLanguage.define({
    ...lua,
    token,
    languageData: { ...lua.languageData, indentOnInput: /^\s*(?:end|until|else|elseif|[)}])$/ },
  }),
  indentService.of(indentation),
];
