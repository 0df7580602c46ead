import { useContext, useRef, useState } from "preact/hooks";
import type { Binding } from "./binding.ts";
import { clamp } from "./curve_math.ts";
import { Description } from "./context.ts";
import { useArrowKeys, useDrag } from "./gestures.ts";
import {
  formatNumber,
  limit,
  type Limits,
  parseNumber,
  sliderSpan,
  snap,
  type Span,
  stepOf,
} from "./ranges.ts";

interface NumberFieldProps {
  label: string;
  value: number;
  limits: Limits;
  binding: Binding<number>;
  /** Shown before the number, in place of the slider's bar. */
  prefix?: string;
  /** The magnitude that sets the range, if it is shared with other fields. */
  size?: number;
}

const MIN_DRAG_PIXELS = 140;

/** Keeps a slider's range while it is dragged, and after that while the value is well inside. */
function useSpan(limits: Limits, size: number, isDragging: boolean): Span {
  const fresh = sliderSpan(limits, size);
  const kept = useRef(fresh);
  const reach = Math.max(-kept.current.low, kept.current.high);
  if (!isDragging && size !== 0 && (size >= reach || size < reach / 25)) kept.current = fresh;
  return kept.current;
}

function Bar({ value, span: { low, high } }: { value: number; span: Span }) {
  const percent = (number: number) => 100 * clamp((number - low) / (high - low), 0, 1);
  const [zero, end] = [percent(0), percent(value)];
  return (
    <span
      class="number-bar"
      style={{ left: `${Math.min(zero, end)}%`, width: `${Math.abs(end - zero)}%` }}
    />
  );
}

/** A slider that is also a text field: drag it, or click it and type. */
export function NumberField({ label, value, limits, binding, prefix, size }: NumberFieldProps) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const [isDragging, setDragging] = useState(false);
  const span = useSpan(limits, size ?? Math.abs(value), isDragging);
  const start = Number.isFinite(value) ? value : span.high;
  const startDrag = useDrag(binding);
  const keys = useArrowKeys(binding, (_, up) => {
    if (up === 0) return undefined;
    const step = stepOf(span, 20, limits.whole);
    setTyped(undefined);
    return limit(snap(start + up * step, limits.whole ? 1 : step / 1000), limits);
  });

  function onPointerDown(event: PointerEvent) {
    const field = input.current;
    if (!field || document.activeElement === field) return;
    event.preventDefault();
    const perPixel = (span.high - span.low) / Math.max(field.offsetWidth, MIN_DRAG_PIXELS);
    const step = stepOf(span, 100, limits.whole);
    const started = startDrag(event, {
      valueAt: (right) => limit(snap(start + right * perPixel, step), limits),
      onClick: () => field.focus(),
      onEnd: () => setDragging(false),
    });
    setDragging(started);
  }

  // Limits are not applied, so that core says what is wrong with the number.
  function enter() {
    const number = typed === undefined ? undefined : parseNumber(typed);
    if (number !== undefined && number !== value) binding.commit(number);
    setTyped(undefined);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter") enter();
    else if (event.key === "Escape") setTyped(undefined);
    else keys.press(event);
  }

  return (
    <span class="number" data-prefix={prefix} data-dragging={isDragging || undefined}>
      {prefix ? <i aria-hidden>{prefix}</i> : <Bar value={value} span={span} />}
      <input
        ref={input}
        role="spinbutton"
        inputMode={(limits.min ?? -1) >= 0 && !limits.endless ? "decimal" : "text"}
        autocomplete="off"
        aria-label={label}
        aria-describedby={useContext(Description)}
        aria-valuenow={Number.isFinite(value) ? value : undefined}
        aria-valuemin={limits.min}
        aria-valuemax={limits.max}
        aria-invalid={typed !== undefined && parseNumber(typed) === undefined}
        value={typed ?? formatNumber(value)}
        onPointerDown={onPointerDown}
        onFocus={(event) => event.currentTarget.select()}
        onInput={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onKeyUp={keys.finish}
        onBlur={() => (keys.finish(), enter())}
      />
    </span>
  );
}
