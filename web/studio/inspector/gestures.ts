// Turns a drag, or a key that is held down, into previews and one commit.
import { useRef } from "preact/hooks";
import type { Binding } from "./binding.ts";

const THRESHOLD = 3;

interface Drag<T> {
  /** `right` and `down` are pixels from the start. With Shift, movement counts a tenth. */
  valueAt(right: number, down: number): T;
  /** The pointer was released without moving. */
  onClick?(): void;
  onEnd?(): void;
}

function follow<T>(start: PointerEvent, binding: { current: Binding<T> }, drag: Drag<T>) {
  const target = start.currentTarget as HTMLElement;
  target.setPointerCapture(start.pointerId);
  // Whatever was being typed is entered, and the panel gets keys such as Ctrl+Z.
  target.parentElement?.closest<HTMLElement>("[tabindex]")?.focus({ preventScroll: true });
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let [previous, right, down] = [start, 0, 0];
  let dragged: { value: T } | undefined;

  function move(event: PointerEvent) {
    if (event.pointerId !== start.pointerId) return;
    const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
    if (!dragged && distance < THRESHOLD * (event.pointerType === "touch" ? 3 : 1)) return;
    const gain = event.shiftKey ? 0.1 : 1;
    right += gain * (event.clientX - previous.clientX);
    down += gain * (event.clientY - previous.clientY);
    previous = event;
    dragged = { value: drag.valueAt(right, down) };
    binding.current.preview(dragged.value);
  }

  function end(event: PointerEvent | KeyboardEvent) {
    if ("key" in event ? event.key !== "Escape" : event.pointerId !== start.pointerId) return;
    listening.abort();
    if ("key" in event) event.preventDefault();
    if (event.type !== "pointerup") {
      if (dragged) binding.current.cancel();
    } else if (dragged) {
      binding.current.commit(dragged.value);
    } else {
      drag.onClick?.();
    }
    drag.onEnd?.();
  }

  addEventListener("pointermove", move, options);
  addEventListener("pointerup", end, options);
  addEventListener("pointercancel", end, options);
  addEventListener("keydown", end, options);
}

/**
 * Returns a function that follows the pointer from a `pointerdown`, and says whether it does.
 * Escape cancels the drag, as does a touch that scrolls.
 */
export function useDrag<T>(binding: Binding<T>) {
  const latest = useRef(binding);
  latest.current = binding;
  return (start: PointerEvent, drag: Drag<T>): boolean => {
    const starts = start.button === 0 && start.isPrimary;
    if (starts) follow(start, latest, drag);
    return starts;
  };
}

/** `finish` commits the last value that was previewed, if there is one. */
export function usePreviews<T>(binding: Binding<T>) {
  const pending = useRef<T | undefined>(undefined);
  return {
    preview(value: T) {
      pending.current = value;
      binding.preview(value);
    },
    finish() {
      if (pending.current !== undefined) binding.commit(pending.current);
      pending.current = undefined;
    },
  };
}

const ARROWS: Readonly<Record<string, readonly [right: number, up: number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowDown: [0, -1],
  ArrowUp: [0, 1],
};

/**
 * Returns handlers for the arrow keys. `nudge` gets a number of steps, which Shift multiplies by
 * ten, and returns the new value or else undefined. Call `finish` on `keyup` and `blur`.
 */
export function useArrowKeys<T>(
  binding: Binding<T>,
  nudge: (right: number, up: number) => T | undefined,
) {
  const { preview, finish } = usePreviews(binding);
  function press(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    const size = event.shiftKey ? 10 : 1;
    const value = arrow && nudge(arrow[0] * size, arrow[1] * size);
    if (value === undefined) return;
    event.preventDefault();
    preview(value);
  }
  return { press, finish };
}
