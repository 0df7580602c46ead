import type { Json } from "../runtime/values.ts";
import type { Files } from "./sources.ts";

/** What `play` and `loadSwarm` both take. */
export interface SceneOptions {
  /** The models, pictures, shaders and modules that the script reads. */
  files?: Files;
  /** The script gets them as `...`, and must read them all. */
  parameters?: Readonly<Record<string, unknown>>;
  /** The instant to start at, in seconds. Default 0. */
  time?: number;
  /** Cancels the loading, or later closes the scene. */
  signal?: AbortSignal;
  /** The URL of lepida.wasm. By default it is beside this module. */
  wasm?: string | URL;
  /** Gets what the script sends with `page.send`. */
  onMessage?(name: string, data: Json): void;
  /** Gets an error in playing or drawing. By default it is reported as an uncaught one. */
  onError?(error: Error): void;
  /** Gets each line that the script prints. Default `console.log`. */
  onPrint?(line: string): void;
}

const NAMES = "files parameters time signal wasm onMessage onError onPrint".split(" ");

/** Refuses an option that is neither one of SceneOptions nor one of `others`. */
export function checkNames(options: object, others: string[] = []): void {
  const names = [...NAMES, ...others];
  const unknown = Object.keys(options).find((name) => !names.includes(name));
  if (unknown) {
    throw new TypeError(`there is no option '${unknown}'; the options are ${names.join(", ")}`);
  }
}
