import { ArrowUpRight, Plus, X } from "lucide-preact";
import { useContext, useRef } from "preact/hooks";
import { Button, IconButton } from "../controls/button.tsx";
import type { Property, Value } from "../engine/protocol.ts";
import { type Binding, bindPart } from "./binding.ts";
import { ConstantField } from "./constant_field.tsx";
import { isConstant, sizeOf } from "./constants.ts";
import { Description, useInspector } from "./context.ts";
import { CurveField } from "./curve_field.tsx";
import { firstConstant, isNumeric, typesFor } from "./forms.ts";
import { NumberField } from "./number_field.tsx";
import { SelectField } from "./select_field.tsx";
import { TextField } from "./text_field.tsx";

interface ValueProps<T = Value> {
  label: string;
  property: Property;
  value: T;
  binding: Binding<Value>;
}

type Random = Extract<Value, { type: "range" | "choice" }>;

function RandomField({ label, property, value, binding }: ValueProps<Random>) {
  const { values } = value;
  const isRange = value.type === "range";
  const nameOf = (index: number) => (isRange ? ["From", "To"][index] : `Item ${index + 1}`);
  const bindItem = (index: number) =>
    bindPart(binding, (item: Value): Value => ({ ...value, values: values.with(index, item) }));
  if (isRange && values.every((item) => item.type === "number")) {
    return (
      <div class="row-control">
        {values.map((item, index) => (
          <NumberField
            label={`${label} ${nameOf(index).toLowerCase()}`}
            value={item.value}
            size={sizeOf(values)}
            limits={property}
            binding={bindPart(bindItem(index), (number: number): Value => ({
              type: "number",
              value: number,
            }))}
          />
        ))}
      </div>
    );
  }

  // A mesh or a texture cannot be written back, so neither can a choice that holds one.
  const isResizable =
    !isRange && values.every((item) => item.type !== "opaque" && item.type !== "record");
  function resize(change: <T>(items: T[]) => T[]) {
    if (value.type !== "choice") return;
    binding.commit({
      ...value,
      values: change(values),
      weights: value.weights && change(value.weights),
    });
  }
  return (
    <>
      <div class="row-control">
        <span class="plain-value truncate">
          {isRange ? "Random range" : `One of ${values.length}`}
        </span>
        {isResizable && (
          <IconButton
            icon={Plus}
            label={`Add to ${label}`}
            onClick={() => resize((items) => [...items, items[items.length - 1]])}
          />
        )}
      </div>
      {values.map((item, index) => (
        <div key={index} class="row is-part">
          <span class="row-label">{nameOf(index)}</span>
          <ValueField
            label={`${label} ${nameOf(index).toLowerCase()}`}
            property={property}
            value={item}
            binding={bindItem(index)}
          />
          {isResizable && values.length > 1 && (
            <IconButton
              class="row-menu"
              icon={X}
              label={`Remove item ${index + 1} of ${label}`}
              onClick={() => resize((items) => items.toSpliced(index, 1))}
            />
          )}
        </div>
      ))}
    </>
  );
}

/** Edits what is not numeric, or shows what only the script can change. */
function OtherControl({ label, property, value, binding }: ValueProps) {
  const { model, types } = useInspector();
  const named = { "aria-label": label, "aria-describedby": useContext(Description) };
  const text = value.type === "string" ? value.value : undefined;
  const setText = (next: string) => binding.commit({ type: "string", value: next });
  if (property.choices) {
    return <SelectField label={label} value={text} choices={property.choices} onChange={setText} />;
  }
  if (property.kind === "string")
    return <TextField label={label} value={text ?? ""} onChange={setText} />;
  if (property.kind === "boolean" || value.type === "boolean") {
    const checked = value.type === "boolean" && value.value;
    const toggle = () => binding.commit({ type: "boolean", value: !checked });
    return (
      <input
        type="checkbox"
        role="switch"
        class="switch"
        {...named}
        checked={checked}
        onChange={toggle}
      />
    );
  }
  if (value.type === "opaque" && value.node) {
    return (
      <Button
        class="node-link"
        aria-label={`${label}: select ${value.label}`}
        onClick={() => model.studio.engine.select(value.node)}
      >
        <span class="truncate">{value.label}</span>
        <ArrowUpRight aria-hidden />
      </Button>
    );
  }
  if (value.type !== "nil") {
    return (
      <span class="plain-value truncate">
        {value.type === "opaque" ? value.label : "name" in value && value.name}
      </span>
    );
  }
  if (isNumeric(property)) {
    const set = () => binding.commit(firstConstant(property));
    return (
      <button type="button" class="unset" {...named} aria-label={`${label}: not set`} onClick={set}>
        Not set
      </button>
    );
  }
  const names = typesFor(property, types);
  const create = (name: string) => binding.commit({ type: "record", name });
  return names.length > 0 ? (
    <SelectField label={label} value={undefined} choices={names} onChange={create} />
  ) : (
    <span class="plain-value is-unset">Not set</span>
  );
}

/** Returns the children of a `.row`: a control, and perhaps more under it. */
export function ValueField(props: ValueProps) {
  const { label, property, value, binding } = props;
  const firstType = useRef(value.type);
  if (isConstant(value)) return <ConstantField {...props} value={value} />;
  if (value.type === "range" || value.type === "choice")
    return <RandomField {...props} value={value} />;
  if (value.type === "curve") {
    const startsOpen = firstType.current !== "curve";
    return (
      <CurveField
        label={label}
        property={property}
        curve={value}
        binding={binding}
        startsOpen={startsOpen}
      />
    );
  }
  return (
    <div class="row-control">
      <OtherControl {...props} />
    </div>
  );
}
