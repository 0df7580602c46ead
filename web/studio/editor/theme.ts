// How CodeMirror looks, in the editor and in the console.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const SYNTAX = {
  keyword: "#c9a6f7",
  call: "#8ebcf7",
  key: "#8fd5d0",
  string: "#a9d593",
  number: "#ffb675",
};

const highlighting = HighlightStyle.define([
  { tag: [tags.keyword, tags.meta], color: SYNTAX.keyword },
  { tag: [tags.function(tags.variableName), tags.standard(tags.variableName)], color: SYNTAX.call },
  { tag: [tags.propertyName, tags.typeName], color: SYNTAX.key },
  { tag: tags.string, color: SYNTAX.string },
  { tag: [tags.number, tags.atom], color: SYNTAX.number },
  { tag: [tags.comment, tags.punctuation], color: "var(--text-faint)" },
]);

const text = {
  "&": { minWidth: 0, color: "var(--text)", fontSize: "var(--text-code)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    fontFamily: "var(--font-mono)",
    fontVariantLigatures: "none",
    lineHeight: "1.6",
    overscrollBehavior: "contain",
  },
  ".cm-content": { caretColor: "var(--accent)" },
  ".cm-cursor, .cm-dropCursor": { borderLeft: "2px solid var(--accent)" },
  ".cm-selectionBackground": { background: "rgb(255 255 255 / 10%)" },
  "&.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "rgb(255 143 46 / 24%)",
  },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "rgb(255 255 255 / 3.5%)" },
  ".cm-gutters": { border: "none", background: "var(--surface-1)", color: "#80808a" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px", padding: "0 8px" },
  ".cm-activeLineGutter": { background: "none", color: "var(--text-muted)" },
  "&.cm-focused .cm-matchingBracket": { background: "rgb(255 255 255 / 14%)" },
  ".cm-selectionMatch": { background: "rgb(255 255 255 / 9%)" },
  ".cm-searchMatch": { background: "rgb(236 198 98 / 24%)" },
  ".cm-searchMatch-selected": { background: "none", outline: "1px solid var(--accent)" },
  ".cm-placeholder": { color: "var(--text-faint)" },
};

const completionIcon = (letter: string, color: string) => ({ content: `"${letter}"`, color });

const tooltips = {
  ".cm-tooltip": {
    border: "none",
    borderRadius: "8px",
    background: "var(--surface-2)",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    minWidth: "220px",
    maxHeight: "calc(8 * (var(--control-height) - 4px) + 8px)",
    padding: "4px",
    fontFamily: "var(--font-mono)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
    display: "flex",
    alignItems: "center",
    height: "calc(var(--control-height) - 4px)",
    padding: "0 8px",
    borderRadius: "var(--radius-sm)",
    color: "var(--text-muted)",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--surface-4)" },
  ".cm-completionMatchedText": { color: "var(--accent-strong)", textDecoration: "none" },
  "[aria-selected] .cm-completionLabel": { color: "var(--text)" },
  ".cm-completionDetail": {
    marginLeft: "auto",
    paddingLeft: "24px",
    font: "var(--text-xs) var(--font-sans)",
    opacity: 0.85,
  },
  ".cm-completionIcon": { width: "10px", paddingRight: "8px", opacity: 1 },
  ".cm-completionIcon-function:after, .cm-completionIcon-method:after": completionIcon(
    "f",
    SYNTAX.call,
  ),
  ".cm-completionIcon-field:after, .cm-completionIcon-enum:after": completionIcon("•", SYNTAX.key),
  ".cm-completionIcon-module:after": completionIcon("m", SYNTAX.number),
  ".cm-completionIcon-value:after": completionIcon("=", SYNTAX.string),
  ".cm-completionIcon-variable:after": completionIcon("x", "var(--text-faint)"),
  ".cm-completionIcon-keyword:after": completionIcon("k", SYNTAX.keyword),
  ".cm-tooltip.cm-completionInfo": { margin: "0 4px", padding: 0 },
};

const searchPanel = {
  ".cm-panels": { background: "var(--surface-1)", color: "var(--text-muted)", zIndex: 2 },
  ".cm-panels-top": { borderBottom: "1px solid var(--border)" },
  ".cm-panel.cm-search": {
    display: "grid",
    gridTemplateColumns: "auto auto 1fr auto auto 24px",
    gap: "4px",
    padding: "6px 4px 6px 8px",
    font: "var(--text-sm) var(--font-sans)",
  },
  ".cm-panel.cm-search :is(input, button, label)": { minWidth: 0, margin: 0 },
  ".cm-panel.cm-search :is(br, [name=select])": { display: "none" },
  ".cm-panel.cm-search .cm-textfield": { gridColumn: "1 / 4", width: 0, minWidth: "100%" },
  ".cm-panel.cm-search label": {
    display: "flex",
    gridRow: 3,
    alignItems: "center",
    gap: "4px",
    height: "24px",
    paddingRight: "8px",
    fontSize: "inherit",
  },
  ".cm-panel.cm-search [type=checkbox]": { accentColor: "var(--accent)" },
  ".cm-panel.cm-search [name=close]": { position: "static", gridArea: "1 / 6", fontSize: "18px" },
  ".cm-textfield, .cm-button": {
    height: "calc(var(--control-height) - 2px)",
    padding: "0 8px",
    border: "none",
    borderRadius: "var(--radius)",
    color: "var(--text)",
  },
  ".cm-textfield": {
    background: "var(--surface-0)",
    boxShadow: "inset 0 0 0 1px var(--border-strong)",
    fontSize: "var(--text-field)",
  },
  ".cm-button, .cm-button:active": { background: "var(--surface-3)", fontSize: "inherit" },
};

export const theme: Extension = [
  EditorView.theme({ ...text, ...tooltips, ...searchPanel }, { dark: true }),
  syntaxHighlighting(highlighting),
];
