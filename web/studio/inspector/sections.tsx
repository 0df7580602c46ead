// Lays out a record: its own options, and then a section for each record or list inside it.
import { ChevronDown, Code, Ellipsis, Plus, RotateCcw, Trash2 } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { IconButton } from "../controls/button.tsx";
import { Menu, type MenuItem } from "../controls/menu.tsx";
import type { Value } from "../engine/protocol.ts";
import { useInspector } from "./context.ts";
import { FieldRow, Refusal, useHelp } from "./field_row.tsx";
import { type Field, labelOf } from "./fields.ts";
import { firstConstant, isNumeric, typesFor } from "./forms.ts";

/** Up to this many options at their defaults are not worth folding away. */
const FEW = 4;

function AddItem({ field }: { field: Field }) {
  const { model, types } = useInspector();
  const { item, kind, max = Infinity } = field.property;
  const items = field.value.type === "list" ? field.value.items : [];
  if (!item || kind !== "list" || items.length >= max) return null;

  function add(value: Value) {
    const path = [...field.path, items.length + 1] as const;
    const id = JSON.stringify(path);
    model.setOpen(field.id, true);
    model.setOpen(id, true);
    model.bind({ path, id }, field.id).commit(value);
  }
  const label = `Add to ${field.label}`;
  const choices: MenuItem[] = [
    ...(isNumeric(item) ? [{ label, run: () => add(firstConstant(item)) }] : []),
    ...(item.choices ?? []).map((value) => ({
      label: value,
      run: () => add({ type: "string", value }),
    })),
    ...typesFor(item, types).map((name) => ({
      label: labelOf(name),
      run: () => add({ type: "record", name }),
    })),
  ];
  if (choices.length < 2) {
    return choices.length > 0 && <IconButton icon={Plus} label={label} onClick={choices[0].run} />;
  }
  return (
    <Menu label={label} class="icon-button" items={choices}>
      <Plus aria-hidden />
    </Menu>
  );
}

function RecordMenu({ field }: { field: Field }) {
  const { model, types } = useInspector();
  const { record, property, isItem } = field;
  const { commit } = model.bind(field);
  const line = record?.line;
  const items: (MenuItem | string | null)[] = [];
  if (line !== undefined) {
    items.push({ label: "Show in the script", icon: Code, run: () => model.studio.reveal(line) });
  }
  if (field.changed && property.name !== "preset") {
    const removes = isItem || property.schema === undefined;
    const [label, icon] = removes ? ["Remove", Trash2] : ["Reset", RotateCcw];
    items.push({ label, icon, run: () => commit({ type: "nil" }) });
  }
  function replace(name: string) {
    model.setOpen(field.id, true);
    commit({ type: "record", name });
  }
  const names = isItem ? [] : typesFor(property, types);
  if (names.length > 1) {
    items.push(...(items.length > 0 ? [null] : []), "Replace with");
    for (const name of names) {
      const checked = name === record?.name;
      items.push({
        label: labelOf(name),
        checked,
        run: () => checked || replace(name),
      });
    }
  }
  return items.length === 0 ? null : (
    <Menu label={`${field.label}: actions`} class="icon-button" items={items}>
      <Ellipsis aria-hidden />
    </Menu>
  );
}

function Section({ field }: { field: Field }) {
  const { model, isFiltered } = useInspector();
  const { label, record, children = [] } = field;
  const startsOpen = useRef(field.changed).current;
  const isOpen =
    children.length > 0 && (isFiltered || (model.opened.value.get(field.id) ?? startsOpen));
  const kind = record && labelOf(record.name);
  const detail = record ? kind !== label && kind : children.length > 0 && children.length;
  return (
    <section
      class={field.changed ? "section is-changed" : "section"}
      role="group"
      aria-label={label}
    >
      <div class="section-header" {...useHelp(field)}>
        <button
          type="button"
          class="section-toggle"
          aria-expanded={isOpen}
          disabled={children.length === 0}
          onClick={() => model.setOpen(field.id, !isOpen)}
        >
          <ChevronDown aria-hidden />
          <span class="truncate">{label}</span>
          {detail && <span class="section-detail truncate">{detail}</span>}
        </button>
        {field.locked === undefined &&
          (record ? <RecordMenu field={field} /> : <AddItem field={field} />)}
      </div>
      <Refusal field={field} />
      {isOpen && (
        <div class="section-body">
          {record ? <Fields key={record.name} fields={children} /> : children.map(show)}
        </div>
      )}
    </section>
  );
}

function show(field: Field) {
  return field.children ? (
    <Section key={field.id} field={field} />
  ) : (
    <FieldRow key={field.id} field={field} />
  );
}

/**
 * Options that differ from their defaults come first. One that is on show keeps its place when it
 * is changed or reset here, so that nothing moves from under the pointer or loses the focus.
 */
export function Fields({ fields, isRoot }: { fields: readonly Field[]; isRoot?: boolean }) {
  const { model, isFiltered } = useInspector();
  const first = useRef(
    new Set(fields.filter((field) => field.changed).map(({ id }) => id)),
  ).current;
  const rows = fields.filter((field) => !field.children);
  const sections = fields.filter((field) => field.children);
  const leading = () => rows.filter(({ id }) => first.has(id));
  const crowdsOthers = (isRoot ? sections : rows).some((field) => field.changed);
  const canFold = useRef(crowdsOthers && rows.length - leading().length > FEW).current;
  const [isUnfolded, setUnfolded] = useState(false);
  const showsAll = isFiltered || isUnfolded || !canFold;
  if (!showsAll || !model.isTuning)
    rows.filter((row) => row.changed).forEach(({ id }) => first.add(id));
  const others = rows.filter(({ id }) => !first.has(id));
  return (
    <>
      {leading().map(show)}
      {canFold && !isFiltered && (
        <button
          type="button"
          class="more"
          aria-expanded={isUnfolded}
          onClick={() => setUnfolded(!isUnfolded)}
        >
          {others.length} more options
          <ChevronDown aria-hidden />
        </button>
      )}
      {showsAll && others.map(show)}
      {sections.toSorted((a, b) => Number(first.has(b.id)) - Number(first.has(a.id))).map(show)}
    </>
  );
}
