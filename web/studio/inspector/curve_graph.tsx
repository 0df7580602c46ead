import { useState } from "preact/hooks";
import type { Curve, CurveKey, Property } from "../engine/protocol.ts";
import { type Binding, bindPart } from "./binding.ts";
import { toHex } from "./color_math.ts";
import { AXES, componentsOf, withComponents } from "./constants.ts";
import { useInspector } from "./context.ts";
import { addKey, changeKey, constantAt, removeKey } from "./curve_edits.ts";
import { clamp } from "./curve_math.ts";
import {
  fitView,
  isGradient,
  isOverFraction,
  percentOf,
  Plot,
  ticksOf,
  type View,
} from "./curve_plot.tsx";
import { useArrowKeys, useDrag } from "./gestures.ts";
import { formatNumber, limit, snap, type Span, stepOf } from "./ranges.ts";

/** More keys than this, as in a sampled function, get no handles. */
export const MAX_HANDLES = 40;

interface GraphProps {
  label: string;
  curve: Curve;
  property: Property;
  binding: Binding<Curve>;
  /** The index of the selected key, and the component that has the handles. */
  selected: number;
  axis: number;
  onSelect(index: number): void;
}

interface HandleProps extends GraphProps {
  index: number;
  view: View;
  onDrag(isDragging: boolean): void;
}

/** Moves a number by a fraction of a span, to a round value. Not moving leaves it exact. */
function shift(number: number, fraction: number, span: Span, isWhole = false): number {
  const step = stepOf(span, 50, isWhole);
  const distance = fraction * (span.high - span.low);
  return Math.abs(distance) < step / 2 ? number : snap(number + distance, step);
}

function Handle(props: HandleProps) {
  const { label, curve, property, binding, index, axis, view } = props;
  const key = curve.keys[index];
  const components = componentsOf(key.value);
  const isColor = isGradient(curve, property);

  function moved(right: number, up: number): CurveKey {
    const end = isOverFraction(property) ? view.times.high : Infinity;
    const time = clamp(shift(key.time, right, view.times), view.times.low, end);
    const number = limit(shift(components[axis], up, view.values, property.whole), property);
    const value = isColor ? key.value : withComponents(key.value, components.with(axis, number));
    return { time, value };
  }
  const keyBinding = bindPart(binding, (next: CurveKey) => changeKey(curve, index, next));
  const keys = useArrowKeys(keyBinding, (right, up) => moved(right / 50, up / 50));
  const startDrag = useDrag(keyBinding);

  function onPointerDown(event: PointerEvent) {
    const box = (event.currentTarget as Element).parentElement?.getBoundingClientRect();
    if (!box) return;
    const valueAt = (right: number, down: number) => moved(right / box.width, -down / box.height);
    props.onDrag(startDrag(event, { valueAt, onEnd: () => props.onDrag(false) }));
    props.onSelect(index);
  }

  function onKeyDown(event: KeyboardEvent) {
    const removes = event.key === "Delete" || event.key === "Backspace";
    if (removes && curve.keys.length > 1) binding.commit(removeKey(curve, index));
    else keys.press(event);
  }

  const text = isColor ? toHex(components) : formatNumber(components[axis]);
  return (
    <button
      type="button"
      class="curve-key"
      aria-label={`${label} key ${index + 1}: ${text} at ${formatNumber(key.time)}`}
      aria-description="The arrow keys move it, and Delete removes it."
      aria-current={index === props.selected}
      data-prefix={components.length > 1 && !isColor ? AXES[axis] : undefined}
      style={{
        left: `${clamp(percentOf(key.time, view.times), 0, 100)}%`,
        bottom: isColor ? 0 : `${clamp(percentOf(components[axis], view.values), 0, 100)}%`,
        "--key": isColor ? toHex(components.slice(0, 3)) : undefined,
      }}
      onPointerDown={onPointerDown}
      onFocus={() => props.onSelect(index)}
      onKeyDown={onKeyDown}
      onKeyUp={keys.finish}
      onBlur={keys.finish}
    />
  );
}

function Playhead({ times }: { times: Span }) {
  const percent = percentOf(useInspector().model.studio.state.playback.value.time, times);
  return <span class="curve-playhead" style={{ left: `${percent}%` }} hidden={percent > 100} />;
}

/** A curve on labelled axes, with a handle for each key. A double click adds a key. */
export function CurveGraph(props: GraphProps) {
  const { curve, property, binding, axis } = props;
  const [held, setHeld] = useState<View>();
  const view = held ?? fitView(curve, property);
  const isColor = isGradient(curve, property);
  const hasHandles = curve.keys.length <= MAX_HANDLES;

  function onDblClick(event: MouseEvent) {
    if (!hasHandles || event.target instanceof HTMLButtonElement) return;
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const time = shift(view.times.low, (event.clientX - box.left) / box.width, view.times);
    const up = (box.bottom - event.clientY) / box.height;
    const number = limit(shift(view.values.low, up, view.values, property.whole), property);
    const onCurve = constantAt(curve, property, time);
    const value = isColor
      ? onCurve
      : withComponents(onCurve, componentsOf(onCurve).with(axis, number));
    const [added, index] = addKey(curve, { time, value });
    binding.commit(added);
    props.onSelect(index);
  }

  const onDrag = (isDragging: boolean) => setHeld(isDragging ? view : undefined);
  return (
    <div class={isColor ? "curve-graph is-gradient" : "curve-graph"} onDblClick={onDblClick}>
      {ticksOf(view.times, 6).map((time) => (
        <span class="curve-time" style={{ left: `${percentOf(time, view.times)}%` }} aria-hidden>
          <span>{formatNumber(time)}</span>
        </span>
      ))}
      {(isColor ? [] : ticksOf(view.values, 4)).map((value) => (
        <span
          class="curve-value"
          style={{ bottom: `${percentOf(value, view.values)}%` }}
          aria-hidden
        >
          <span>{formatNumber(value)}</span>
        </span>
      ))}
      <Plot key="plot" curve={curve} property={property} view={view} />
      {property.axis === "scene" && <Playhead key="playhead" times={view.times} />}
      {hasHandles &&
        curve.keys.map((_, index) => (
          <Handle key={index} {...props} index={index} view={view} onDrag={onDrag} />
        ))}
    </div>
  );
}
