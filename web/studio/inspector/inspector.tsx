import { Code, Search, SearchX, SlidersHorizontal } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { IconButton } from "../controls/button.tsx";
import { EmptyState } from "../controls/empty_state.tsx";
import { HelpText } from "../editor/help_card.tsx";
import { HistoryButtons } from "../editor/history_buttons.tsx";
import { historyOf } from "../editor/script_history.ts";
import { useCatalog } from "../editor/use_catalog.ts";
import type { Studio } from "../studio.ts";
import { InspectorContext } from "./context.ts";
import { filterFields } from "./fields.ts";
import { keepFocus } from "../controls/keep_focus.ts";
import { InspectorModel } from "./model.ts";
import { NodeList, NodeSelect } from "./node_list.tsx";
import { Fields } from "./sections.tsx";
import "./inspector.css";
import "./rows.css";
import "./color.css";
import "./curve.css";

/** Screen readers get the same from each control's description. */
function HelpBar({ model }: { model: InspectorModel }) {
  const field = model.helped.value;
  const record = field ? field.isItem && field.record : model.tree.value?.record;
  const property = record ? undefined : field?.property;
  return (
    <div class="inspector-help" aria-hidden>
      <p class="truncate">
        <code>{record ? record.name : property?.name}</code>
        {property?.defaultText && `default ${property.defaultText}`}
      </p>
      <p>
        <HelpText text={field?.locked ?? (record ? record.help : (property?.help ?? ""))} />{" "}
        {property && !field?.children && <span>Takes: {property.accepts}.</span>}
      </p>
    </div>
  );
}

function Options({ model, query }: { model: InspectorModel; query: string }) {
  const types = useCatalog(model.studio)?.types;
  const isFiltered = query !== "";
  const inspecting = useMemo(
    () => ({ model, types: types ?? [], isFiltered }),
    [model, types, isFiltered],
  );
  const tree = model.tree.value;
  const fields = tree && isFiltered ? filterFields(tree.fields, query) : tree?.fields;
  return (
    <div key={tree?.node} class="inspector-options">
      {!fields && (
        <EmptyState icon={SlidersHorizontal} title="Nothing to tune yet">
          A scene’s options appear here once its script has run.
        </EmptyState>
      )}
      {fields?.length === 0 && <EmptyState icon={SearchX} title="No option matches" />}
      <InspectorContext.Provider value={inspecting}>
        {fields && <Fields key={isFiltered} fields={fields} isRoot />}
      </InspectorContext.Provider>
    </div>
  );
}

/** The scene's nodes, and controls for the options of the selected one. */
export function Inspector({ studio }: { studio: Studio }) {
  const model = useMemo(() => new InspectorModel(studio), [studio]);
  const root = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const line = model.tree.value?.record.line;

  useLayoutEffect(() => {
    const element = root.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => (model.isVisible.value = element.offsetHeight > 0));
    observer.observe(element);
    const stops = [model.start(element), keepFocus(element), () => observer.disconnect()];
    return () => stops.forEach((stop) => stop());
  }, [model]);

  function onKeyDown(event: KeyboardEvent) {
    const isFilter = event.target instanceof HTMLInputElement && event.target.type === "search";
    if (!isFilter) historyOf(studio).onKeyDown(event);
  }

  return (
    <div ref={root} class="inspector" tabIndex={-1} onKeyDown={onKeyDown}>
      <NodeList model={model} />
      <div class="inspector-bar">
        <NodeSelect model={model} />
        <label class="inspector-filter">
          <Search aria-hidden />
          <input
            type="search"
            aria-label="Filter the options"
            placeholder="Filter"
            value={query}
            onInput={(event) => setQuery(event.currentTarget.value)}
          />
        </label>
        {line !== undefined && (
          <IconButton icon={Code} label="Show in the script" onClick={() => studio.reveal(line)} />
        )}
        <HistoryButtons studio={studio} />
      </div>
      <Options model={model} query={query.trim()} />
      <HelpBar model={model} />
    </div>
  );
}
