// localStorage and sessionStorage, which throw when they are blocked or full.
import * as v from "valibot";

type Area = "localStorage" | "sessionStorage";

/** The 1 is the version of every value's format. */
const PREFIX = "lepida-studio.1.";

/** Undefined if there is no such value, or it does not fit the schema. */
export function readValue<T>(area: Area, key: string, schema: v.GenericSchema<T>): T | undefined {
  try {
    return v.parse(schema, JSON.parse(window[area].getItem(PREFIX + key) ?? ""));
  } catch {
    return undefined;
  }
}

/** If it cannot be written, the old value goes too, so that nothing stale is read back. */
export function writeValue(area: Area, key: string, value: unknown): void {
  try {
    window[area].removeItem(PREFIX + key);
    window[area].setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // These values are conveniences. The failure that matters, the database's, is reported.
  }
}
