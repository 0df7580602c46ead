// Completion and hover help in the script.
import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  insertCompletionText,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { activateHover, type EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { render } from "preact";
import type { Catalog } from "../engine/protocol.ts";
import { Analysis } from "./analysis.ts";
import { ApiIndex, type Entry } from "./api_index.ts";
import { HelpCard } from "./help_card.tsx";
import { KEYWORDS } from "./tokens.ts";

const NAME = /^\w*$/;

function helpElement(entry: Entry): HTMLElement {
  const element = document.createElement("div");
  render(<HelpCard entry={entry} />, element);
  return element;
}

function entryCompletion(entry: Entry): Completion {
  const { property } = entry;
  return {
    label: entry.name,
    type: entry.kind,
    detail: property?.kind === "resource" ? property.family : property?.kind,
    info: entry.kind === "module" ? undefined : () => helpElement(entry),
  };
}

function optionCompletions(analysis: Analysis, brace: number, index: number): Completion[] {
  const { tokens } = analysis;
  const others = analysis.keysOf(brace).filter((key) => key !== index);
  const taken = new Set(others.map((key) => tokens.text(key)));
  const suffix = tokens.text(index + 1) === "=" && tokens.kind(index) === "name" ? "" : " = ";
  return analysis.api
    .options(analysis.optionsOf(brace))
    .filter((entry) => !taken.has(entry.name))
    .map((entry) => ({
      ...entryCompletion(entry),
      apply: entry.name + suffix,
      type: suffix && entry.property?.choices ? "field enum" : "field",
    }));
}

/** Returns the strings that are valid at a token: an enum's values, or the names of nodes. */
function stringsAt(analysis: Analysis, index: number): readonly string[] | undefined {
  const before = analysis.tokens.text(index - 1);
  if (["=", "==", "~="].includes(before)) return analysis.expression(index - 2)?.property?.choices;
  const callee = analysis.expression(before === "(" ? index - 2 : index - 1);
  return callee?.title === "scene:find" ? [...analysis.namedNodes().keys()] : undefined;
}

function nameCompletions(analysis: Analysis, index: number): Completion[] {
  const { tokens } = analysis;
  const isVariable = (at: number) =>
    tokens.kind(at) === "name" &&
    !analysis.isMember(at) &&
    (tokens.text(at + 1) !== "=" || analysis.tableOfItem(at) === undefined);
  const variables = tokens.list.filter((_, at) => at !== index && isVariable(at));
  const names = new Set(["lepida", ...variables.map((token) => token.text)]);
  return [
    ...[...names].map((label) => ({ label, type: "variable" })),
    ...[...KEYWORDS].map((label) => ({ label, type: "keyword" })),
  ];
}

/** Replaces the whole content of a string, also after the cursor. */
function stringCompletion(label: string, rest: number, closer: string): Completion {
  const apply = (view: EditorView, completion: Completion, from: number, to: number) =>
    view.dispatch({
      ...insertCompletionText(view.state, label + closer, from, to + rest),
      annotations: pickedCompletion.of(completion),
    });
  return { label, type: "value", apply };
}

/** Returns what may be typed at an offset. Only an `explicit` request lists every name. */
export function completionsAt(
  analysis: Analysis,
  offset: number,
  explicit: boolean,
): CompletionResult | null {
  const { tokens } = analysis;
  const isInside = ({ from, to, isOpen }: (typeof tokens.list)[number]) =>
    from < offset && (offset < to || (isOpen && offset === to));
  if (tokens.comments.some(isInside)) return null;

  const last = tokens.indexBefore(offset);
  const token = tokens.list[last];
  if (token?.kind === "string" && isInside(token)) {
    const rest = token.isOpen ? 0 : token.to - offset;
    const options = stringsAt(analysis, last)?.map((label) =>
      stringCompletion(label, rest, token.text.charAt(0)),
    );
    return options ? { from: token.from + 1, options } : null;
  }
  const isWord = token !== undefined && token.to >= offset && /^\w/.test(token.text);
  if (isWord && token.kind === "number") return null;
  const [index, from] = isWord ? [last, token.from] : [last + 1, offset];
  if (analysis.isMember(index)) {
    return { from, options: analysis.members(index).map(entryCompletion), validFor: NAME };
  }
  const strings = isWord ? undefined : stringsAt(analysis, index);
  if (strings && tokens.text(last) !== "find") {
    return { from, options: strings.map((text) => ({ label: `"${text}"`, type: "value" })) };
  }
  if (!isWord && !explicit) return null;
  const brace = analysis.tableOfItem(index);
  const options = brace === undefined ? [] : optionCompletions(analysis, brace, index);
  if (options.length > 0) return { from, options, validFor: NAME };
  // A new name needs no list, nor does a whole one, after which Enter must start a line.
  const names = nameCompletions(analysis, index);
  const isNew = ["local", "function", "for"].includes(tokens.text(index - 1));
  const isWhole = names.some(({ label }) => label === token?.text);
  return !explicit && (isNew || isWhole) ? null : { from, options: names };
}

export function assist(catalog: Catalog): Extension {
  const api = new ApiIndex(catalog);
  const complete = ({ state, pos, explicit }: CompletionContext) =>
    completionsAt(new Analysis(api, state.doc.toString()), pos, explicit);

  const hover = hoverTooltip(
    (view, offset, side) => {
      const analysis = new Analysis(api, view.state.doc.toString());
      const index = analysis.tokens.indexBefore(side > 0 ? offset + 1 : offset);
      const token = analysis.tokens.list[index];
      const isName = token?.kind === "name" && offset <= token.to;
      const entry = isName ? analysis.expression(index) : undefined;
      if (!token || !entry || entry.kind === "module") return null;
      const create = () => ({ dom: Object.assign(helpElement(entry), { role: "status" }) });
      return { pos: token.from, end: token.to, above: true, create };
    },
    { hideOnChange: true },
  );

  function showHelp(view: EditorView): boolean {
    const { head } = view.state.selection.main;
    const side = /\w/.test(view.state.sliceDoc(head, head + 1)) ? 1 : -1;
    activateHover(view, head, side, { until: (change) => change.selection !== undefined });
    return true;
  }

  return [
    autocompletion({
      override: [complete],
      activateOnCompletion: (completion) => completion.type === "field enum",
    }),
    hover,
    keymap.of([{ key: "F1", run: showHelp, preventDefault: true }]),
  ];
}
