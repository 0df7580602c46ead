// Turns keys on the picture into camera moves and a script's input.
import type { Engine } from "../engine/protocol.ts";

export interface KeyTarget extends Partial<Pick<Engine, "orbit" | "pan" | "zoom">> {
  input: Engine["input"];
  /** Whether the script uses that key now, so that it should do nothing else. */
  reads(name: string): boolean;
  /** Gets the other keys, and returns whether it used one. */
  key?: (key: string) => boolean;
}

const KEY_DRAG = 0.04;
const KEY_ZOOM: Record<string, number> = { "+": 0.85, "=": 0.85, "-": 1 / 0.85, _: 1 / 0.85 };
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const SCRIPT_KEY_NAMES: Record<string, string> = {
  " ": "space",
  Control: "ctrl",
  PageUp: "page_up",
  PageDown: "page_down",
};

/** The key's name in `lepida.input`. */
export function scriptKeyName({ key, code }: KeyboardEvent): string {
  return (
    /^Digit(\d)$/.exec(code)?.[1] ?? SCRIPT_KEY_NAMES[key] ?? key.replace("Arrow", "").toLowerCase()
  );
}

/** Listens until `signal` aborts. */
export function followKeys(element: HTMLElement, target: KeyTarget, signal: AbortSignal) {
  /** The names that were sent as down, by the key's position: Shift may change before it is up. */
  const held = new Map<string, string>();

  /** Returns whether the key did anything. */
  function control({ key, shiftKey }: KeyboardEvent): boolean {
    const [arrow, zoom] = [ARROWS[key], KEY_ZOOM[key]];
    const drag = shiftKey ? "pan" : "orbit";
    if (arrow && target[drag]) target[drag](arrow[0] * KEY_DRAG, arrow[1] * KEY_DRAG);
    else if (zoom && target.zoom) target.zoom(zoom);
    else return target.key?.(key) ?? false;
    return true;
  }

  function onKeyDown(event: KeyboardEvent) {
    const name = scriptKeyName(event);
    held.set(event.code, name);
    target.input({ type: "key", name, down: true, repeated: event.repeat });
    // Whatever the script reads, these keep working, so that the keyboard is never trapped.
    if (event.ctrlKey || event.metaKey || event.altKey || name === "tab" || name === "space")
      return;
    if (target.reads(name) || control(event)) event.preventDefault();
  }

  function release(code: string) {
    const name = held.get(code);
    if (name !== undefined) target.input({ type: "key", name, down: false });
    held.delete(code);
  }

  element.addEventListener("keydown", onKeyDown, { signal });
  element.addEventListener("keyup", (event) => release(event.code), { signal });
  element.addEventListener("blur", () => held.forEach((_, code) => release(code)), { signal });
}
