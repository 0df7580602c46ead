import { useRef, useState } from "preact/hooks";
import { type Binding, bindPart } from "./binding.ts";
import { fromHex, fromHsv, type Hsv, quantize, toHex, toHsv } from "./color_math.ts";
import { clamp } from "./curve_math.ts";
import { useArrowKeys, useDrag, usePreviews } from "./gestures.ts";
import { scrollIntoView } from "../controls/keep_focus.ts";
import { TextField } from "./text_field.tsx";

interface ColorProps {
  label: string;
  value: readonly number[];
  binding: Binding<number[]>;
}

interface StripProps {
  label: string;
  kind: "hue" | "alpha";
  value: number;
  max: number;
  binding: Binding<number>;
}

function Strip({ label, kind, value, max, binding }: StripProps) {
  // A drag that ends where it began has no `change` event.
  const { preview, finish } = usePreviews(binding);
  return (
    <input
      type="range"
      class={`color-strip is-${kind}`}
      aria-label={label}
      max={max}
      value={Math.round(value)}
      onInput={(event) => preview(event.currentTarget.valueAsNumber)}
      onChange={finish}
      onPointerUp={finish}
      onBlur={finish}
    />
  );
}

function Picker({ label, value, binding }: ColorProps) {
  // Bytes cannot hold every hue and saturation, so the last ones that were picked are kept.
  const picked = useRef(toHsv(value));
  const alpha = value[3] ?? 1;
  if (toHex(fromHsv(picked.current, alpha)) !== toHex(value)) {
    picked.current = toHsv(value, picked.current);
  }
  const hsv = picked.current;
  const hsvBinding = bindPart(binding, (next: Hsv) =>
    quantize(fromHsv((picked.current = next), alpha)),
  );
  const shade = (saturation: number, brightness: number) => ({
    hue: hsv.hue,
    saturation: clamp(saturation, 0, 1),
    brightness: clamp(brightness, 0, 1),
  });
  const startDrag = useDrag(hsvBinding);
  const keys = useArrowKeys(hsvBinding, (right, up) =>
    shade(hsv.saturation + right / 100, hsv.brightness + up / 100),
  );

  function onPointerDown(event: PointerEvent) {
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const valueAt = (right: number, down: number) =>
      shade((x + right) / box.width, 1 - (y + down) / box.height);
    startDrag(event, {
      valueAt,
      onClick: () => hsvBinding.commit(valueAt(0, 0)),
    });
  }

  const [saturation, brightness] = [100 * hsv.saturation, 100 * hsv.brightness];
  return (
    <div
      ref={scrollIntoView}
      class="row-drawer color-picker"
      style={{ "--hue": `hsl(${hsv.hue} 100% 50%)`, "--opaque": toHex(value.slice(0, 3)) }}
    >
      <div
        class="color-area"
        role="slider"
        tabIndex={0}
        aria-label={`${label} saturation and brightness`}
        aria-valuenow={Math.round(saturation)}
        aria-valuetext={`saturation ${saturation.toFixed(0)}%, brightness ${brightness.toFixed(0)}%`}
        onPointerDown={onPointerDown}
        onKeyDown={keys.press}
        onKeyUp={keys.finish}
        onBlur={keys.finish}
      >
        <span style={{ left: `${saturation}%`, bottom: `${brightness}%` }} />
      </div>
      <Strip
        label={`${label} hue`}
        kind="hue"
        value={hsv.hue}
        max={359}
        binding={bindPart(hsvBinding, (hue: number) => ({ ...hsv, hue }))}
      />
      <Strip
        label={`${label} opacity`}
        kind="alpha"
        value={100 * alpha}
        max={100}
        binding={bindPart(binding, (percent: number) =>
          quantize([...value.slice(0, 3), percent / 100]),
        )}
      />
    </div>
  );
}

/** A swatch and a hex field, and under them a picker that the swatch opens. */
export function ColorField({ label, value, binding }: ColorProps) {
  const [isOpen, setOpen] = useState(false);
  const hex = toHex(value);
  return (
    <>
      <div class="row-control">
        <span class="color">
          <button
            type="button"
            aria-label={`${label} picker`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            <span
              class="paint"
              style={{ "--paint": `linear-gradient(90deg, ${hex.slice(0, 7)} 50%, ${hex} 0)` }}
            />
          </button>
          <TextField
            label={label}
            value={hex}
            isValid={(text) => fromHex(text) !== undefined}
            onChange={(text) => binding.commit(fromHex(text) ?? [...value])}
          />
        </span>
      </div>
      {isOpen && <Picker label={label} value={value} binding={binding} />}
    </>
  );
}
