// Values as the bytes that c/values.c reads and writes.

/** What Lua returns. A table whose keys are 1 to n is an array, and so is an empty one. */
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/**
 * What Lua can be given: JSON, in any readonly shape, and bytes, which become a Lua string.
 * null and undefined become nil, and a whole number an integer.
 */
export type Argument = undefined | null | boolean | number | string | Uint8Array | object;

const NIL = 0;
const FALSE = 1;
const TRUE = 2;
const NUMBER = 3;
const STRING = 4;
const LIST = 5;
const MAP = 6;
const MAX_DEPTH = 100;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

function header(tag: number, count: number): Uint8Array {
  return Uint8Array.of(tag, count, count >>> 8, count >>> 16, count >>> 24);
}

function write(pieces: Uint8Array[], value: unknown, depth: number): void {
  if (depth > MAX_DEPTH) {
    throw new TypeError("a value for Lua contains itself, or is nested too deeply");
  }
  if (value === undefined || value === null) {
    pieces.push(Uint8Array.of(NIL));
  } else if (typeof value === "boolean") {
    pieces.push(Uint8Array.of(value ? TRUE : FALSE));
  } else if (typeof value === "number") {
    pieces.push(Uint8Array.of(NUMBER), new Uint8Array(Float64Array.of(value).buffer));
  } else if (typeof value === "string") {
    write(pieces, encoder.encode(value), depth);
  } else if (value instanceof Uint8Array) {
    pieces.push(header(STRING, value.length), value);
  } else if (value instanceof ArrayBuffer) {
    write(pieces, new Uint8Array(value), depth);
  } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = Array.from(value as ArrayLike<unknown>);
    pieces.push(header(LIST, items.length));
    for (const item of items) write(pieces, item, depth + 1);
  } else if (typeof value === "object") {
    const entries = Object.entries(value);
    pieces.push(header(MAP, entries.length));
    for (const item of entries.flat()) write(pieces, item, depth + 1);
  } else {
    throw new TypeError(`Lua cannot be given a ${typeof value}`);
  }
}

/** Returns the pieces of a value's encoding, in order. Bytes are not copied. */
export function encode(value: Argument): Uint8Array[] {
  const pieces: Uint8Array[] = [];
  write(pieces, value, 0);
  return pieces;
}

export function decode(bytes: Uint8Array): Json {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let offset = 0;
  const skip = (size: number): number => (offset += size) - size;
  const read = (): Json => {
    const tag = view.getUint8(skip(1));
    if (tag <= TRUE) return tag === NIL ? null : tag === TRUE;
    if (tag === NUMBER) return view.getFloat64(skip(8), true);
    const length = view.getUint32(skip(4), true);
    if (tag === STRING) return decoder.decode(bytes.subarray(skip(length), offset));
    if (tag === LIST) return Array.from({ length }, read);
    // Unlike an assignment, this makes "__proto__" an ordinary key.
    return Object.fromEntries(Array.from({ length }, () => [String(read()), read()]));
  };
  return read();
}

/** Returns a copy of the string that `bytes` encodes, or null if it is another value. */
export function decodeBytes(bytes: Uint8Array): Uint8Array<ArrayBuffer> | null {
  return bytes[0] === STRING ? bytes.slice(header(STRING, 0).length) : null;
}
