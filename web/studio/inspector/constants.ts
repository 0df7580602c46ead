// Numbers, vectors and colours as lists of components.
import type { Constant, Value } from "../engine/protocol.ts";

export const AXES = ["X", "Y", "Z", "W"];

export function isConstant(value: Value | undefined): value is Constant {
  return value?.type === "number" || value?.type === "vector" || value?.type === "color";
}

export function componentsOf(constant: Constant): number[] {
  return constant.type === "number" ? [constant.value] : constant.value;
}

/** Returns a constant of the same type, with other components. */
export function withComponents({ type }: Constant, components: readonly number[]): Constant {
  return type === "number" ? { type, value: components[0] } : { type, value: [...components] };
}

/** Returns the largest finite magnitude of any component. */
export function sizeOf(constants: readonly Constant[]): number {
  return Math.max(0, ...constants.flatMap(componentsOf).filter(Number.isFinite).map(Math.abs));
}
