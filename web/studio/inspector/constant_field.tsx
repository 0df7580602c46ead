import type { Constant, Property } from "../engine/protocol.ts";
import { type Binding, bindPart } from "./binding.ts";
import { ColorField } from "./color_field.tsx";
import { AXES, componentsOf, sizeOf, withComponents } from "./constants.ts";
import { NumberField } from "./number_field.tsx";

interface ConstantFieldProps {
  label: string;
  property: Property;
  value: Constant;
  binding: Binding<Constant>;
}

/** Edits a number, a vector or a colour. */
export function ConstantField({ label, property, value, binding }: ConstantFieldProps) {
  const components = componentsOf(value);
  const whole = bindPart(binding, (next: number[]) => withComponents(value, next));
  if (value.type === "color" || property.kind === "color") {
    // A curve of colours may hold vectors of 3.
    const channels = bindPart(whole, (color: number[]) => color.slice(0, components.length));
    return <ColorField label={label} value={components} binding={channels} />;
  }
  const isVector = value.type === "vector";
  return (
    <div class="row-control">
      {components.map((component, axis) => (
        <NumberField
          key={`${value.type} ${axis}`}
          label={isVector ? `${label} ${AXES[axis]}` : label}
          prefix={isVector ? AXES[axis] : undefined}
          value={component}
          size={sizeOf([value])}
          limits={property}
          binding={bindPart(whole, (next: number) => components.with(axis, next))}
        />
      ))}
    </div>
  );
}
