import type { ComponentChildren, ComponentProps } from "preact";
import { useState } from "preact/hooks";

const SIZES = [
  { label: "HD", width: "1280", height: "720" },
  { label: "Full HD", width: "1920", height: "1080" },
  { label: "4K", width: "3840", height: "2160" },
  { label: "Square", width: "1080", height: "1080" },
  { label: "Portrait", width: "1080", height: "1920" },
];

export function Row({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="form-row">
      <span>{label}</span>
      <div>{children}</div>
    </div>
  );
}

interface NumberFieldProps extends Pick<
  ComponentProps<"input">,
  "name" | "min" | "max" | "step" | "value" | "onInput"
> {
  label: string;
  unit: string;
  initial?: number;
}

export function NumberField({ label, unit, initial, ...rest }: NumberFieldProps) {
  return (
    <label class="unit-field">
      <input
        class="field"
        type="number"
        required
        step="any"
        aria-label={`${label} (${unit})`}
        defaultValue={initial}
        {...rest}
      />
      <span aria-hidden>{unit}</span>
    </label>
  );
}

/** The form's "width" and "height". */
export function SizeFields({ max, even }: { max: number; even: boolean }) {
  const [size, setSize] = useState({ width: "1920", height: "1080" });
  const field = (name: "width" | "height", label: string) => (
    <NumberField
      name={name}
      label={label}
      unit="px"
      min={16}
      max={max}
      step={even ? 2 : 1}
      value={size[name]}
      onInput={(event) => setSize({ ...size, [name]: event.currentTarget.value })}
    />
  );
  return (
    <>
      <div class="segments" role="group" aria-label="Common sizes">
        {SIZES.map(({ label, width, height }) => (
          <button
            key={label}
            type="button"
            class="button quiet"
            aria-pressed={width === size.width && height === size.height}
            onClick={() => setSize({ width, height })}
          >
            {label}
          </button>
        ))}
      </div>
      <Row label="Size">
        {field("width", "Width")}×{field("height", "Height")}
      </Row>
    </>
  );
}
