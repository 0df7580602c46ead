// Evaluates curves as core/animation/{curve,easing}.c do, so that a graph can follow a drag without
// asking the engine. A browser test compares the two.
import type { Constant, Curve } from "../engine/protocol.ts";
import { componentsOf } from "./constants.ts";

function mix(a: number, b: number, blend: number): number {
  return a + (b - a) * blend;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

function bounce(s: number): number {
  let sinceApex = (1 - s) * 2.75;
  let halfFlight = 1;
  while (sinceApex > halfFlight && halfFlight > 0.125) {
    sinceApex -= halfFlight * 1.5;
    halfFlight /= 2;
  }
  return halfFlight ** 2 - sinceApex ** 2;
}

function exponential(s: number): number {
  return (2 ** (10 * s) - 1) / 1023;
}

const EASE_IN: Readonly<Record<string, (s: number) => number>> = {
  quad: (s) => s ** 2,
  cubic: (s) => s ** 3,
  sine: (s) => 1 - Math.cos((s * Math.PI) / 2),
  expo: exponential,
  back: (s) => s * s * (2.70158 * s - 1.70158),
  elastic: (s) => exponential(s) * Math.cos((2 * Math.PI * (1 - s)) / 0.3),
  bounce,
};

function ease(interpolation: string, s: number): number {
  const [, form, family = ""] = /^(in_out|in|out)_(.*)$/.exec(interpolation) ?? [];
  const easeIn = EASE_IN[family];
  if (!easeIn) {
    return interpolation === "step" ? 0 : s;
  }
  if (form === "in_out") {
    return s < 0.5 ? easeIn(2 * s) / 2 : 1 - easeIn(2 - 2 * s) / 2;
  }
  return form === "in" ? easeIn(s) : 1 - easeIn(1 - s);
}

/** One number stands for every component. */
function component(constant: Constant, axis: number): number {
  return constant.type === "number" ? constant.value : constant.value[axis];
}

/** Returns the duration and the rise of the segment that starts at a key. */
function segment(curve: Curve, index: number, axis: number): [number, number] {
  const [key, next] = [curve.keys[index], curve.keys[index + 1]];
  return key && next
    ? [next.time - key.time, component(next.value, axis) - component(key.value, axis)]
    : [0, 0];
}

/** Fritsch and Butland's weighted harmonic mean of the two secants. */
function automaticSlope(curve: Curve, index: number, axis: number): number {
  const last = curve.keys.length - 1;
  if ((index === 0 || index === last) && curve.wrap !== "loop") {
    return 0;
  }
  const [spanBefore, riseBefore] = segment(curve, (index === 0 ? last : index) - 1, axis);
  const [spanAfter, riseAfter] = segment(curve, index === last ? 0 : index, axis);
  if (riseBefore * riseAfter <= 0 || spanBefore === 0 || spanAfter === 0) {
    return 0;
  }
  const [before, after] = [spanBefore + 2 * spanAfter, 2 * spanBefore + spanAfter];
  return (before + after) / ((before * spanBefore) / riseBefore + (after * spanAfter) / riseAfter);
}

function wrapTime(wrap: string, time: number, first: number, last: number): number {
  if (wrap === "clamp" || last <= first) {
    return clamp(time, first, last);
  }
  const pass = Math.floor((time - first) / (last - first));
  const elapsed = time - first - pass * (last - first);
  const isReversed = wrap === "ping_pong" && pass % 2 !== 0;
  return clamp(isReversed ? last - elapsed : first + elapsed, first, last);
}

export function evaluate(curve: Curve, time: number): readonly number[] {
  const { keys } = curve;
  const wrapped = wrapTime(curve.wrap, time, keys[0].time, keys[keys.length - 1].time);
  const index = keys.findLastIndex((key) => key.time <= wrapped);
  const [key, next] = [keys[index], keys[index + 1]];
  if (!next) {
    return componentsOf(key.value);
  }
  const span = next.time - key.time;
  const s = (wrapped - key.time) / span;
  return componentsOf(key.value).map((start, axis) => {
    const end = component(next.value, axis);
    if (curve.interpolation !== "smooth") {
      return mix(start, end, ease(curve.interpolation, s));
    }
    const out = key.outSlope ? component(key.outSlope, axis) : automaticSlope(curve, index, axis);
    const into = next.inSlope
      ? component(next.inSlope, axis)
      : automaticSlope(curve, index + 1, axis);
    return mix(start, end, s * s * (3 - 2 * s)) + span * s * (s - 1) * ((s - 1) * out + s * into);
  });
}
