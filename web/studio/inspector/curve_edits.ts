// Changes to a curve's keys. Each returns a new curve.
import type { Constant, Curve, CurveKey, Property } from "../engine/protocol.ts";
import { quantize } from "./color_math.ts";
import { withComponents } from "./constants.ts";
import { clamp, evaluate } from "./curve_math.ts";
import { limit, tidy } from "./ranges.ts";

/** Returns what an option has at a time. As in core, its limits cut off any overshoot. */
export function sample(curve: Curve, property: Property, time: number): number[] {
  return evaluate(curve, time).map((component) => limit(component, property));
}

/** Returns the value at a time, rounded to be short in a script. */
export function constantAt(curve: Curve, property: Property, time: number): Constant {
  const first = curve.keys[0].value;
  const round = (each: number) => (property.whole ? Math.round(each) : Number(each.toPrecision(3)));
  const components = sample(curve, property, time);
  const rounded = first.type === "color" ? quantize(components) : components.map(round);
  return withComponents(
    first,
    rounded.map((each) => limit(each, property)),
  );
}

/** A key cannot pass its neighbours. */
export function changeKey(curve: Curve, index: number, change: Partial<CurveKey>): Curve {
  const { keys } = curve;
  const key = { ...keys[index], ...change };
  const time = clamp(
    key.time,
    keys[index - 1]?.time ?? -Infinity,
    keys[index + 1]?.time ?? Infinity,
  );
  return { ...curve, keys: keys.with(index, { ...key, time }) };
}

/** Returns the curve and the index of its new key. */
export function addKey(curve: Curve, key: CurveKey): [Curve, number] {
  const index = curve.keys.findLastIndex(({ time }) => time <= key.time) + 1;
  return [{ ...curve, keys: curve.keys.toSpliced(index, 0, key) }, index];
}

export function removeKey(curve: Curve, index: number): Curve {
  return { ...curve, keys: curve.keys.toSpliced(index, 1) };
}

/** Returns a time for a new key: half way to the next key or, from the last, to the one before. */
export function timeBeside({ keys }: Curve, index: number): number {
  const { time } = keys[index];
  const neighbour = keys[index + 1] ?? keys[index - 1];
  return neighbour ? tidy((time + neighbour.time) / 2) : time < 1 ? 1 : tidy(2 * time);
}

/** Only "smooth" takes slopes. */
export function withInterpolation(curve: Curve, interpolation: string): Curve {
  const plain = curve.keys.map(({ time, value }) => ({ time, value }));
  return { ...curve, interpolation, keys: interpolation === "smooth" ? curve.keys : plain };
}

/** Returns a curve of a few evenly spaced keys that follows this one. */
export function resample(curve: Curve, property: Property, count: number): Curve {
  const [first, last] = [curve.keys[0].time, curve.keys[curve.keys.length - 1].time];
  const keys = Array.from({ length: count }, (_, index) => {
    const time = Number((first + ((last - first) * index) / (count - 1)).toPrecision(6));
    return { time, value: constantAt({ ...curve, wrap: "clamp" }, property, time) };
  });
  return { ...curve, keys };
}
