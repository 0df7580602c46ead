// Draws a curve as lines, or a gradient as a band of colour.
import type { Curve, Property } from "../engine/protocol.ts";
import { toHex } from "./color_math.ts";
import { AXES } from "./constants.ts";
import { sample } from "./curve_edits.ts";
import { roundUp, type Span, tidy } from "./ranges.ts";

/** The times and the values that a graph shows. */
export interface View {
  readonly times: Span;
  readonly values: Span;
}

interface PlotProps {
  curve: Curve;
  property: Property;
  view: View;
}

const SAMPLES = 160;

export function isGradient(curve: Curve, property: Property): boolean {
  return property.kind === "color" || curve.keys[0].value.type === "color";
}

/** Whether a curve's input runs from 0 to 1. */
export function isOverFraction({ axis }: Property): boolean {
  return axis === "age" || axis === "cycle" || axis === "trail";
}

export function percentOf(number: number, { low, high }: Span): number {
  return (100 * (number - low)) / (high - low);
}

/** Returns the round numbers in a span, about `count` of them. */
export function ticksOf({ low, high }: Span, count: number): number[] {
  const step = roundUp((high - low) / count);
  const [first, last] = [Math.ceil(low / step - 1e-9), Math.floor(high / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, index) => tidy((first + index) * step));
}

/** Includes both sides of each key, so that steps and narrow peaks are drawn exactly. */
function timesOf({ keys }: Curve, { low, high }: Span): number[] {
  const even = Array.from(
    { length: SAMPLES + 1 },
    (_, index) => low + ((high - low) * index) / SAMPLES,
  );
  const sides =
    keys.length > SAMPLES ? [] : keys.flatMap(({ time }) => [time - (high - low) * 1e-6, time]);
  return [...even, ...sides.filter((time) => time > low && time < high)].toSorted((a, b) => a - b);
}

function widen(low: number, high: number): Span {
  const step = roundUp((high - low || 1) / 8);
  return {
    low: tidy(Math.floor(low / step) * step),
    high: tidy((Math.floor(high / step + 1e-6) + 1) * step),
  };
}

export function fitView(curve: Curve, property: Property): View {
  const [first, last] = [curve.keys[0].time, curve.keys[curve.keys.length - 1].time];
  const end = curve.wrap === "clamp" ? last : 2 * last - first;
  const times = isOverFraction(property)
    ? { low: Math.min(0, first), high: Math.max(1, last) }
    : widen(Math.min(0, first), end > 0 ? end : 1);
  const all = timesOf(curve, times).flatMap((time) => sample(curve, property, time));
  const [low, high] = [Math.min(0, ...all), Math.max(0, ...all)];
  const values = widen(low, high > low ? high : 1);
  return { times, values: { ...values, high: Math.min(values.high, property.max ?? Infinity) } };
}

export function Plot({ curve, property, view }: PlotProps) {
  const points = timesOf(curve, view.times).map((time) => ({
    x: percentOf(time, view.times).toFixed(2),
    components: sample(curve, property, time),
  }));
  if (isGradient(curve, property)) {
    const stops = points.map(({ x, components }) => `${toHex(components)} ${x}%`);
    return <span class="paint" style={{ "--paint": `linear-gradient(90deg, ${stops.join()})` }} />;
  }
  const y = (value: number) => (100 - percentOf(value, view.values)).toFixed(2);
  const lines = points[0].components.map((_, axis) =>
    points.map(({ x, components }) => `${x},${y(components[axis])}`).join(" "),
  );
  return (
    <svg class="plot" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
      {lines.length === 1 && <polygon points={`0,${y(0)} ${lines[0]} 100,${y(0)}`} />}
      {lines.map((line, axis) => (
        <polyline points={line} data-prefix={lines.length > 1 ? AXES[axis] : undefined} />
      ))}
    </svg>
  );
}
