import { useComputed } from "@preact/signals";
import { Diamond, Dices, Lock, RotateCcw, Spline, X } from "lucide-preact";
import { useId } from "preact/hooks";
import { IconButton } from "../controls/button.tsx";
import { Menu, type MenuItem } from "../controls/menu.tsx";
import type { Value } from "../engine/protocol.ts";
import type { Binding } from "./binding.ts";
import { Description, useInspector } from "./context.ts";
import { type Field, labelOf } from "./fields.ts";
import { formsOf, typesFor } from "./forms.ts";
import { ValueField } from "./value_field.tsx";

/** Says why a field's last value was refused. */
export function Refusal({ field, id }: { field: Field; id?: string }) {
  const message = useInspector().model.errors.value.get(field.id);
  return message === undefined ? null : (
    <p id={id} class="row-error" role="alert">
      {message}
    </p>
  );
}

/** Returns the handlers that show a field's help. */
export function useHelp(field: Field) {
  const { model } = useInspector();
  const show = () => void (model.helped.value = field);
  return { onPointerEnter: show, onFocusIn: show };
}

function FormMenu({
  field,
  value,
  binding,
}: {
  field: Field;
  value: Value;
  binding: Binding<Value>;
}) {
  const { property } = field;
  const { types } = useInspector();
  const items: MenuItem[] = formsOf(value, property).map((form) => ({
    label: form.label,
    checked: form.isCurrent,
    run: () => form.isCurrent || binding.commit(form.value),
  }));
  for (const name of value.type === "opaque" ? typesFor(property, types) : []) {
    items.push({ label: labelOf(name), run: () => binding.commit({ type: "record", name }) });
  }
  if (items.length < 2) return null;
  const isRandom = value.type === "range" || value.type === "choice";
  const Icon = isRandom ? Dices : value.type === "curve" ? Spline : Diamond;
  return (
    <Menu
      label={`${field.label}: kind of value`}
      class={`icon-button row-menu ${Icon === Diamond ? "is-plain" : "is-varying"}`}
      items={items}
    >
      <Icon aria-hidden />
    </Menu>
  );
}

/** One option: its name, its control, and the ways to reset it or change its form. */
export function FieldRow({ field }: { field: Field }) {
  const { model } = useInspector();
  const { label, property, locked, isItem } = field;
  const id = useId();
  const value = useComputed(() => model.drafts.value.get(field.id)).value ?? field.value;
  const binding = model.bind(field);
  return (
    <fieldset
      class={field.changed ? "row is-changed" : "row"}
      aria-label={label}
      disabled={locked !== undefined}
      {...useHelp(field)}
    >
      <span class="row-label">
        <span class="row-name">{label}</span>
        {locked !== undefined && <Lock role="img" aria-label={locked} />}
        {locked === undefined && field.changed && (
          <IconButton
            class="row-reset"
            icon={isItem ? X : RotateCcw}
            label={`${isItem ? "Remove" : "Reset"} ${label}`}
            onClick={() => binding.commit({ type: "nil" })}
          />
        )}
      </span>
      <Description.Provider value={`${id}-error ${id}`}>
        <ValueField label={label} property={property} value={value} binding={binding} />
      </Description.Provider>
      <FormMenu field={field} value={value} binding={binding} />
      <Refusal field={field} id={`${id}-error`} />
      <span id={id} hidden>
        {property.help.replaceAll("`", "")}
      </span>
    </fieldset>
  );
}
