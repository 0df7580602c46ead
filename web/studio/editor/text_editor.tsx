import { StreamLanguage } from "@codemirror/language";
import { shader } from "@codemirror/legacy-modes/mode/clike";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { editing, follow } from "./editing.ts";
import { luaLanguage } from "./lua_language.ts";

interface TextEditorProps {
  /** The file's name, which chooses the highlighting. Another name starts another undo history. */
  name: string;
  value: string;
  onChange: (text: string) => void;
}

function languageOf(name: string) {
  if (/\.lua$/i.test(name)) return luaLanguage;
  return /\.(?:glsl|vert|frag)$/i.test(name) ? StreamLanguage.define(shader) : [];
}

/** Edits a file other than the script. */
export function TextEditor(props: TextEditorProps) {
  const { name, value } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    view.current = new EditorView({
      parent: host.current ?? undefined,
      doc: value,
      extensions: [editing(name, (text) => latest.current.onChange(text)), languageOf(name)],
    });
    return () => view.current?.destroy();
  }, [name]);

  useLayoutEffect(() => {
    if (view.current) follow(view.current, value);
  }, [value]);

  return <div ref={host} class="code-editor" />;
}
