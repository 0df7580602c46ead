// Gives a canvas's pointer and keys to the script, and perhaps to the camera.
import type { InputEvent } from "../studio/engine/protocol.ts";
import { followKeys } from "../studio/viewport/keys.ts";
import { followPointers } from "../studio/viewport/pointers.ts";
import { setStyles } from "./canvas_watcher.ts";
import type { Playback } from "./playback.ts";

export interface InputOptions {
  isPaused(): boolean;
  /** Without it, the user cannot move the view. */
  onViewMoved?: () => void;
  signal: AbortSignal;
}

/** Lets the canvas take the focus, until the signal aborts. */
export function makeFocusable(canvas: HTMLCanvasElement, signal: AbortSignal): void {
  if (!canvas.hasAttribute("tabindex")) {
    canvas.tabIndex = 0;
    signal.addEventListener("abort", () => canvas.removeAttribute("tabindex"));
  }
}

export function followInput(canvas: HTMLCanvasElement, playback: Playback, options: InputOptions) {
  const { isPaused, onViewMoved, signal } = options;
  const call = (name: string, ...values: (number | boolean | object)[]) => {
    if (playback.runtime.isAlive) playback.call(name, ...values);
  };
  const move =
    (name: string) =>
    (...amounts: number[]) => {
      call(name, ...amounts);
      onViewMoved?.();
    };
  const reads = (name: string) => !isPaused() && playback.keys.includes(name);
  const target = {
    input: (event: InputEvent) => call("input", event, isPaused()),
    reads,
    ...(onViewMoved && { orbit: move("orbit"), pan: move("pan"), zoom: move("zoom") }),
  };
  followPointers(canvas, target, signal);
  followKeys(canvas, target, signal);
  const keepFromScrolling = (event: KeyboardEvent) => {
    if (event.key === " " && reads("space")) event.preventDefault();
  };
  canvas.addEventListener("keydown", keepFromScrolling, { signal });
  if (onViewMoved) {
    makeFocusable(canvas, signal);
    setStyles(canvas, { "touch-action": "none" }, signal);
  }
}
