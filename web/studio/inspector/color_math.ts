// Converts sRGB colours, held as four channels from 0 to 1, to and from hex, CSS and HSV.
import { clamp } from "./curve_math.ts";

export interface Hsv {
  /** In degrees. */
  readonly hue: number;
  readonly saturation: number;
  readonly brightness: number;
}

function toByte(channel: number): number {
  return Math.round(clamp(channel, 0, 1) * 255);
}

/** Returns "#rrggbb", or "#rrggbbaa" if the colour is not opaque. */
export function toHex([r = 0, g = 0, b = 0, a = 1]: readonly number[]): string {
  const bytes = (toByte(a) === 255 ? [r, g, b] : [r, g, b, a]).map(toByte);
  return `#${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

/** Reads 3, 4, 6 or 8 hex digits, with or without a "#". */
export function fromHex(text: string): number[] | undefined {
  const digits = /^#?([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.exec(text.trim())?.[1];
  const pairs = digits && (digits.length <= 4 ? digits.replace(/./g, "$&$&") : digits);
  return pairs
    ?.padEnd(8, "f")
    .match(/../g)
    ?.map((pair) => parseInt(pair, 16) / 255);
}

/** Rounds a colour to the nearest one that can be written in hex. */
export function quantize(color: readonly number[]): number[] {
  return color.map((channel) => toByte(channel) / 255);
}

/** A grey has no hue, and black no saturation either, so those are kept from `previous`. */
export function toHsv([r = 0, g = 0, b = 0]: readonly number[], previous?: Hsv): Hsv {
  const high = Math.max(r, g, b);
  const chroma = high - Math.min(r, g, b);
  const sector =
    high === r ? (g - b) / chroma : high === g ? 2 + (b - r) / chroma : 4 + (r - g) / chroma;
  return {
    hue: chroma > 0 ? ((sector + 6) % 6) * 60 : (previous?.hue ?? 0),
    saturation: high > 0 ? chroma / high : (previous?.saturation ?? 0),
    brightness: high,
  };
}

export function fromHsv({ hue, saturation, brightness }: Hsv, alpha: number): number[] {
  const channel = (offset: number) => {
    const sector = (offset + hue / 60) % 6;
    return brightness * (1 - saturation * clamp(Math.min(sector, 4 - sector), 0, 1));
  };
  return [channel(5), channel(3), channel(1), alpha];
}
