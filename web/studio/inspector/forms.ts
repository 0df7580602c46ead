// The forms that an option's value may take, such as a curve, and the conversions between them.
import type { Constant, Curve, Property, TypeInfo, Value } from "../engine/protocol.ts";
import { componentsOf, isConstant, withComponents } from "./constants.ts";
import { isOverFraction } from "./curve_plot.tsx";
import { limit, tidy } from "./ranges.ts";

export interface Form {
  readonly label: string;
  readonly isCurrent: boolean;
  /** The present value, converted. */
  readonly value: Value;
}

const NEW_CURVE_SECONDS = 5;

export function isNumeric({ kind }: Property): boolean {
  return kind === "number" || kind === "vector" || kind === "color" || kind === "quantity";
}

/** Returns a value to start from, for an option that has none. */
export function firstConstant(property: Property): Constant {
  const value = limit(1, property);
  if (property.kind === "color") return { type: "color", value: [1, 1, 1, 1] };
  if (property.kind !== "vector") return { type: "number", value };
  return { type: "vector", value: Array.from({ length: property.width ?? 3 }, () => value) };
}

/** Returns one finite constant that a value gives. */
function constantOf(value: Value, property: Property): Constant {
  if (value.type === "curve") {
    const size = ({ value: each }: Curve["keys"][number]) => Math.hypot(...componentsOf(each));
    return value.keys.reduce((best, key) => (size(key) > size(best) ? key : best)).value;
  }
  if (value.type === "range" || value.type === "choice") {
    return constantOf(value.values[value.values.length - 1], property);
  }
  const finite = [value, property.default].find(
    (each): each is Constant => isConstant(each) && each.value !== Infinity,
  );
  return finite ?? firstConstant(property);
}

function curveOf(value: Value, property: Property): Curve {
  if (value.type === "curve") return value;
  const inner = value.type === "range" ? value.values[1] : undefined;
  if (inner?.type === "curve") return inner;
  const constant = constantOf(value, property);
  const gradient = constant.type === "color";
  const end = isOverFraction(property) ? 1 : NEW_CURVE_SECONDS;
  const keys = [0, end].map((time) => ({ time, value: constant }));
  return {
    type: "curve",
    gradient,
    keys,
    interpolation: gradient ? "linear" : "smooth",
    wrap: "clamp",
  };
}

/** Returns a lower constant, so that a new range has an effect. */
function below(constant: Constant, property: Property): Constant {
  if (constant.type !== "number") return constant;
  const half = property.whole ? Math.ceil(constant.value / 2) : tidy(constant.value / 2);
  return withComponents(constant, [limit(half, property)]);
}

function constantForms(value: Value, property: Property): Form[] {
  const constant = constantOf(value, property);
  const components = componentsOf(constant);
  if (!property.spreads) {
    return [
      {
        label: "Constant",
        isCurrent: isConstant(value) && value.value !== Infinity,
        value: constant,
      },
    ];
  }
  const spread = Array.from(
    { length: property.width ?? 3 },
    (_, axis) => components[axis] ?? components[0],
  );
  return [
    {
      label: "One number",
      isCurrent: value.type === "number",
      value: { type: "number", value: components[0] },
    },
    {
      label: "Vector",
      isCurrent: value.type === "vector",
      value: { type: "vector", value: spread },
    },
  ];
}

function randomForms(value: Value, property: Property): Form[] {
  const constant = constantOf(value, property);
  const isRandom = value.type === "range" || value.type === "choice";
  const items = isRandom
    ? value.values
    : [isConstant(value) ? below(constant, property) : value, value];
  const ends = [items[0], items[items.length - 1]];
  const constants = ends.map((end) => constantOf(end, property));
  const hasCurves = value.type === "range" && value.values.some(({ type }) => type === "curve");
  const curves: Form = {
    label: "Random between curves",
    isCurrent: hasCurves,
    value: { type: "range", values: ends.map((end) => curveOf(end, property)) },
  };
  return [
    {
      label: "Random range",
      isCurrent: value.type === "range" && !hasCurves,
      value: { type: "range", values: constants },
    },
    ...(property.axis ? [curves] : []),
    {
      label: "Random choice",
      isCurrent: value.type === "choice",
      value: { type: "choice", values: constants },
    },
  ];
}

export function formsOf(value: Value, property: Property): Form[] {
  if (!isNumeric(property)) return [];
  const forms = constantForms(value, property);
  if (property.axis) {
    const label = property.kind === "color" ? "Gradient" : "Curve";
    forms.push({ label, isCurrent: value.type === "curve", value: curveOf(value, property) });
  }
  if (property.perParticle) forms.push(...randomForms(value, property));
  if (property.endless) {
    const isCurrent = value.type === "number" && value.value === Infinity;
    forms.push({ label: "Infinite", isCurrent, value: { type: "number", value: Infinity } });
  }
  if (property.orBoolean) {
    forms.push({
      label: "Switch",
      isCurrent: value.type === "boolean",
      value: { type: "boolean", value: true },
    });
  }
  return forms;
}

/** Returns the names of the types that can be made for an option. Nodes come from the script. */
export function typesFor({ kind, family, schema }: Property, types: readonly TypeInfo[]): string[] {
  if (kind !== "resource") return kind === "group" && schema ? [schema] : [];
  return types
    .filter((type) => type.constructible && type.family !== "node")
    .filter(
      (type) =>
        type.family === family || type.name === family || type.name.startsWith(`${family}.`),
    )
    .map((type) => type.name);
}
