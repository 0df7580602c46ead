import type { ReadonlySignal } from "@preact/signals";
import type { Engine, EngineState } from "./engine/protocol.ts";

/** The engine's state, as a signal for each field. */
export type EngineSignals = { readonly [K in keyof EngineState]: ReadonlySignal<EngineState[K]> };

/** What the page gives to the editor, the inspector and the console. */
export interface Studio {
  readonly engine: Engine;
  readonly state: EngineSignals;
  /** Whether the open scene has run. Until then the engine has a placeholder, or the last scene. */
  readonly hasPicture: ReadonlySignal<boolean>;
  /** Changes, together with `source`, when another scene is opened. */
  readonly documentId: ReadonlySignal<string>;
  /** The script. It also changes from outside the editor, as when a file is dropped in. */
  readonly source: ReadonlySignal<string>;
  /** Saves the text, and runs it once typing pauses. */
  setSource(text: string): void;
  /** Runs the script without that delay. */
  run(): void;
  /** Shows the editor, and then sets `revealed`. */
  reveal(line: number): void;
  /** The line that the editor should go to and focus: a new object for each request. */
  readonly revealed: ReadonlySignal<{ line: number } | undefined>;
}
