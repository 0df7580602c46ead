import { openSearchPanel } from "@codemirror/search";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { Search } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { IconButton } from "../controls/button.tsx";
import type { Studio } from "../studio.ts";
import { assist } from "./assist.tsx";
import { colorSwatches } from "./decorations.ts";
import { editing, follow, nearestLine } from "./editing.ts";
import { errorMark, setError } from "./error_mark.ts";
import { HistoryButtons } from "./history_buttons.tsx";
import { luaLanguage } from "./lua_language.ts";
import { historyOf } from "./script_history.ts";
import { useCatalog } from "./use_catalog.ts";

const assistance = new Compartment();

function createState(studio: Studio, assisting: Extension): EditorState {
  return EditorState.create({
    doc: studio.source.peek(),
    extensions: [
      editing("Script", (text) => studio.setSource(text)),
      luaLanguage,
      colorSwatches,
      errorMark(studio.state.error.peek()),
      assistance.of(assisting),
      EditorView.updateListener.of(({ view }) => historyOf(studio).track(view)),
    ],
  });
}

function goToLine(view: EditorView, line: number) {
  const { from, text } = nearestLine(view.state, line);
  const anchor = from + text.search(/\S|$/);
  view.dispatch({
    selection: { anchor },
    effects: EditorView.scrollIntoView(anchor, { y: "center" }),
  });
  view.focus();
}

/** Keeps a view in step with the page, until the returned function is called. */
function connect(studio: Studio, view: EditorView): () => void {
  let documentId = studio.documentId.peek();
  const stops = [
    effect(() => {
      const [id, source] = [studio.documentId.value, studio.source.value];
      untracked(() => {
        if (id === documentId) return follow(view, source);
        documentId = id;
        view.setState(createState(studio, assistance.get(view.state) ?? []));
        view.scrollDOM.scrollTo(0, 0);
        historyOf(studio).track(view);
      });
    }),
    studio.state.error.subscribe((error) => view.dispatch({ effects: setError.of(error) })),
    studio.revealed.subscribe((request) => request && goToLine(view, request.line)),
  ];
  return () => stops.forEach((stop) => stop());
}

/** The script's editor. */
export function Editor({ studio }: { studio: Studio }) {
  const host = useRef<HTMLDivElement>(null);
  const view = useMemo(() => new EditorView({ state: createState(studio, []) }), [studio]);
  const catalog = useCatalog(studio);

  useLayoutEffect(() => {
    host.current?.append(view.dom);
    const disconnect = connect(studio, view);
    return () => {
      disconnect();
      view.destroy();
    };
  }, [view]);

  useLayoutEffect(() => {
    if (catalog) view.dispatch({ effects: assistance.reconfigure(assist(catalog)) });
  }, [view, catalog]);

  return (
    <div class="script-editor">
      <div ref={host} class="code-editor" />
      <div class="editor-bar">
        <p class="editor-keys truncate">
          <span>
            <b>Ctrl+Space</b> suggest
          </span>
          <span>
            <b>F1</b> help
          </span>
          <span>
            <b>Esc, Tab</b> leave
          </span>
        </p>
        <IconButton icon={Search} label="Find and replace" onClick={() => openSearchPanel(view)} />
        <HistoryButtons studio={studio} />
      </div>
    </div>
  );
}
