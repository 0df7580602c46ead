// The ranges, steps and digits of numbers in controls.
import type { Property } from "../engine/protocol.ts";
import { clamp } from "./curve_math.ts";

export type Limits = Partial<
  Pick<Property, "min" | "max" | "whole" | "endless" | "help" | "default">
>;

export interface Span {
  readonly low: number;
  readonly high: number;
}

/** Returns the least of 1, 2, 5, 10, 20 and so on that is at least a positive number. */
export function roundUp(number: number): number {
  const power = 10 ** Math.floor(Math.log10(number));
  return tidy(power * ([1, 2, 5].find((factor) => factor * power >= number * (1 - 1e-9)) ?? 10));
}

/** Removes the noise of binary fractions, as in 0.30000000000000004. */
export function tidy(number: number): number {
  return Number(number.toPrecision(12));
}

export function snap(number: number, step: number): number {
  return tidy(Math.round(number / step) * step);
}

export function limit(number: number, { min = -Infinity, max = Infinity }: Limits): number {
  return clamp(number, min, max);
}

/**
 * Returns the range of a slider: the limits, if they leave a useful resolution, and otherwise a
 * round range about `size`, the magnitude of the value.
 */
export function sliderSpan(limits: Limits, size: number): Span {
  const { min = -Infinity, max = Infinity, help = "" } = limits;
  const usual = limits.default?.type === "number" ? Math.abs(limits.default.value) : 0;
  const known = [size, usual].find((each) => each > 1e-5 && each < Infinity);
  const floor = /\bdegrees\b/i.test(help) ? 180 : limits.whole ? 10 : 0;
  const reach = Math.max(floor, roundUp(2 * (known ?? 0.5)));
  if (max - min <= Math.max(10, 4 * reach)) return { low: min, high: max };
  return { low: Math.max(min, -reach), high: Math.min(max, Math.max(reach, 2 * min)) };
}

/** Returns the power of ten that divides a span into `count` steps, or up to ten times as many. */
export function stepOf({ low, high }: Span, count: number, isWhole = false): number {
  const step = tidy(10 ** Math.floor(Math.log10((high - low) / count) + 1e-3));
  return isWhole ? Math.max(1, step) : step;
}

export function formatNumber(number: number): string {
  if (!Number.isFinite(number)) return number > 0 ? "∞" : "-∞";
  return String(Math.abs(number) >= 1000 ? snap(number, 1) : Number(number.toPrecision(4)));
}

/** Takes a decimal point or comma, and "inf", "∞" or "math.huge". */
export function parseNumber(text: string): number | undefined {
  const trimmed = text.trim().replace(",", ".").replace("−", "-");
  if (/^(?:∞|inf|infinity|math\.huge)$/i.test(trimmed)) return Infinity;
  return trimmed === "" || Number.isNaN(Number(trimmed)) ? undefined : Number(trimmed);
}
