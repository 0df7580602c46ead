// A script shares its Lua state with lepida.studio, and so can make that return anything. These
// schemas give it the declared types and a bounded size, and drop all other fields.
import * as v from "valibot";
import type { Report } from "./messages.ts";
import type * as protocol from "./protocol.ts";

type Schema<T> = v.GenericSchema<unknown, T>;

const cut = (length: number) =>
  v.pipe(
    v.string(),
    v.transform((whole) => (whole.length > length ? `${whole.slice(0, length)}…` : whole)),
  );

const list = <T>(item: Schema<T>, length = 1000): Schema<T[]> =>
  v.pipe(
    v.array(v.unknown()),
    v.transform((items) => items.slice(0, length)),
    v.array(item),
  );

const between = (min: number, max: number) => v.pipe(v.number(), v.minValue(min), v.maxValue(max));
const word = cut(300);
const text = cut(4000);
const amount = between(0, Number.MAX_SAFE_INTEGER);
const whole = v.pipe(amount, v.integer());
const fraction = between(0, 1);
const flag = v.boolean();
const { optional } = v;

const components = list(v.number(), 4);
const constants = [
  v.object({ type: v.literal("number"), value: v.number() }),
  v.object({ type: v.literal("vector"), value: components }),
  v.object({ type: v.literal("color"), value: components }),
] as const;
const constant = v.variant("type", constants);

const inner: Schema<protocol.Value> = v.lazy(() => value);
const value: Schema<protocol.Value> = v.variant("type", [
  ...constants,
  v.object({ type: v.literal("nil") }),
  v.object({ type: v.literal("boolean"), value: flag }),
  v.object({ type: v.literal("string"), value: text }),
  v.object({
    type: v.literal("curve"),
    gradient: flag,
    keys: list(
      v.object({
        time: v.number(),
        value: constant,
        inSlope: optional(constant),
        outSlope: optional(constant),
      }),
    ),
    interpolation: word,
    wrap: word,
  }),
  v.object({ type: v.literal("range"), values: list(inner, 2) }),
  v.object({
    type: v.literal("choice"),
    values: list(inner),
    weights: optional(list(v.number())),
    link: optional(word),
  }),
  v.object({ type: v.literal("record"), name: word }),
  v.object({
    type: v.literal("list"),
    items: list(v.object({ key: v.union([word, whole]), value: inner })),
  }),
  v.object({ type: v.literal("opaque"), label: word, node: optional(word) }),
]);

const property: Schema<protocol.Property> = v.object({
  name: word,
  kind: v.picklist([
    "boolean",
    "number",
    "vector",
    "color",
    "quantity",
    "enum",
    "string",
    "resource",
    "group",
    "list",
    "map",
  ]),
  help: text,
  accepts: text,
  default: value,
  defaultText: optional(word),
  min: optional(v.number()),
  max: optional(v.number()),
  width: optional(v.picklist([1, 2, 3, 4])),
  choices: optional(list(word, 100)),
  axis: optional(v.picklist(["scene", "cycle", "age", "speed", "trail"])),
  family: optional(word),
  schema: optional(word),
  item: optional(v.lazy(() => property)),
  whole: flag,
  spreads: flag,
  perParticle: flag,
  endless: flag,
  orBoolean: flag,
  fixed: flag,
});

export const record: Schema<protocol.RecordInfo | null> = v.nullable(
  v.object({
    name: word,
    help: text,
    line: optional(whole),
    rows: list(v.object({ property, value, changed: flag, locked: optional(text) }), 200),
  }),
);

const members = list(v.object({ name: word, signature: word, help: text }));

export const catalog: Schema<protocol.Catalog> = v.object({
  types: list(
    v.object({
      name: word,
      family: word,
      constructible: flag,
      module: optional(word),
      help: text,
      properties: list(property),
      members,
    }),
  ),
  functions: members,
});

export const report: Schema<Report> = v.object({
  playback: v.object({
    time: amount,
    playing: flag,
    speed: between(1 / 16, 16),
    loop: optional(amount),
    duration: between(1e-9, 2e9),
    live: flag,
    stepRate: between(1e-9, 1e9),
    viewMoved: flag,
    scriptKeys: list(word, 100),
  }),
  stats: optional(
    v.object({
      fps: amount,
      frameMs: amount,
      stepMs: amount,
      particles: amount,
      triangles: amount,
      drawCalls: amount,
      width: whole,
      height: whole,
      reduced: flag,
      memoryBytes: amount,
    }),
  ),
  nodes: optional(
    list(v.object({ id: word, label: word, type: word, line: optional(whole) }), 2000),
  ),
  selection: optional(
    v.object({
      id: word,
      box: optional(v.object({ x: fraction, y: fraction, width: fraction, height: fraction })),
    }),
  ),
  error: optional(
    v.object({ message: text, line: optional(whole), phase: v.picklist(["load", "play"]) }),
  ),
  camera: optional(v.record(word, v.union([v.number(), word, components]))),
  revision: whole,
  seeking: optional(fraction),
  loading: flag,
  next: v.picklist(["now", "frame", "refine", "none"]),
});

/** Offsets count bytes from 1. */
export const changes = v.pipe(
  v.array(v.object({ from: whole, to: whole, insert: v.pipe(v.string(), v.maxLength(200_000)) })),
  v.maxLength(8),
);

export const fileUse = v.object({
  kind: v.picklist(["model", "picture", "module", "other"]),
  snippet: text,
  changes,
});

export const evaluation: Schema<protocol.Evaluation> = v.object({
  outcome: v.picklist(["ok", "error", "incomplete"]),
  text: cut(50_000),
});

export const completion: Schema<protocol.Completion> = v.object({
  addition: word,
  candidates: list(word),
});

export const exportProgress = v.object({ progress: fraction, warnings: optional(list(text, 50)) });
export const nodeId = v.nullable(word);
export const anything = v.unknown();
export { flag, text };
