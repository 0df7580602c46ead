// The selection's options as a tree, and the search of it.
import type { Engine, Path, RecordInfo, Row, Value } from "../engine/protocol.ts";

/** An option, or an item of a list or map. */
export interface Field extends Row {
  readonly path: Path;
  /** The path as text. */
  readonly id: string;
  readonly label: string;
  readonly isItem: boolean;
  readonly record?: RecordInfo;
  /** Of a record or a list. */
  readonly children?: readonly Field[];
}

export interface Tree {
  readonly node: string;
  readonly record: RecordInfo;
  readonly fields: readonly Field[];
}

/** Returns "Speed limit" for "force.speed_limit". */
export function labelOf(name: string): string {
  const words = name.replace(/.*\./, "").replaceAll("_", " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function itemLabel(key: string | number, value: Value): string {
  if (typeof key === "string") return key;
  return value.type === "record" ? labelOf(value.name) : `Item ${key}`;
}

async function loadField(engine: Engine, row: Row, path: Path, item?: string): Promise<Field> {
  const { value, property } = row;
  const label = item ?? labelOf(property.name);
  const field = { ...row, path, id: JSON.stringify(path), label, isItem: item !== undefined };
  if (value.type === "list" && property.item) {
    const shared = { ...property.item, name: property.name, help: property.help };
    const items = value.items.map(({ key, value: each }) => {
      const itemRow = { property: shared, value: each, changed: true, locked: row.locked };
      return loadField(engine, itemRow, [...path, key], itemLabel(key, each));
    });
    return { ...field, children: await Promise.all(items) };
  }
  const record = value.type === "record" ? await engine.inspect(path) : undefined;
  return record ? { ...field, record, children: await loadRows(engine, record, path) } : field;
}

function loadRows(engine: Engine, record: RecordInfo, path: Path): Promise<Field[]> {
  return Promise.all(
    record.rows.map((row) => loadField(engine, row, [...path, row.property.name])),
  );
}

export async function loadTree(engine: Engine, node: string): Promise<Tree | undefined> {
  const record = await engine.inspect([node]);
  return record && { node, record, fields: await loadRows(engine, record, [node]) };
}

/** Keeps the fields that have every word, in their own text or in that of a field around them. */
function prune(fields: readonly Field[], words: string[], text: (field: Field) => string): Field[] {
  return fields.flatMap((field) => {
    const missing = words.filter((word) => !text(field).toLowerCase().includes(word));
    if (missing.length === 0) return [field];
    const children = prune(field.children ?? [], missing, text);
    return children.length > 0 ? [{ ...field, children }] : [];
  });
}

/** Searches the names or, if none matches, the help. */
export function filterFields(fields: readonly Field[], query: string): Field[] {
  const words = query.toLowerCase().split(/[\s_.]+/);
  const byName = prune(fields, words, (field) => field.label);
  return byName.length > 0 ? byName : prune(fields, words, (field) => field.property.help);
}
