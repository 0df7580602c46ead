// Turns a mouse, pen or fingers on the picture into camera moves, clicks, and a script's input.
import type { Engine } from "../engine/protocol.ts";

export interface PointerTarget extends Partial<Pick<Engine, "orbit" | "pan" | "zoom">> {
  input: Engine["input"];
  /** In fractions of the element. */
  click?: (x: number, y: number) => void;
}

const CLICK_SLOP = 5;
const BUTTONS = ["left", "middle", "right"] as const;

interface Point {
  x: number;
  y: number;
}

/** The middle of the pointers, and their mean distance from it. */
function measure(points: Point[]): Point & { spread: number } {
  const mean = (of: (point: Point) => number) =>
    points.reduce((sum, point) => sum + of(point), 0) / points.length;
  const [x, y] = [mean((point) => point.x), mean((point) => point.y)];
  return { x, y, spread: mean((point) => Math.hypot(point.x - x, point.y - y)) };
}

/** Listens until `signal` aborts. The element needs `touch-action: none`. */
export function followPointers(element: HTMLElement, target: PointerTarget, signal: AbortSignal) {
  const pointers = new Map<number, Point>();
  /** Where the press began, for as long as it could still be a click. */
  let press: Point | null = null;

  function fraction({ clientX, clientY }: MouseEvent): Point {
    const box = element.getBoundingClientRect();
    return { x: (clientX - box.left) / box.width, y: (clientY - box.top) / box.height };
  }

  function sendButton(event: PointerEvent, down: boolean) {
    const name = BUTTONS[Math.max(0, event.button)];
    if (name && event.isPrimary) target.input({ type: "button", name, down, ...fraction(event) });
  }

  function onDown(event: PointerEvent) {
    element.setPointerCapture(event.pointerId);
    const point = { x: event.clientX, y: event.clientY };
    pointers.set(event.pointerId, point);
    press = pointers.size === 1 && event.button === 0 ? point : null;
    sendButton(event, true);
  }

  function onMove(event: PointerEvent) {
    if (event.isPrimary) target.input({ type: "move", ...fraction(event) });
    if (!pointers.has(event.pointerId)) return;
    const point = { x: event.clientX, y: event.clientY };
    if (press && Math.hypot(point.x - press.x, point.y - press.y) < CLICK_SLOP) return;
    press = null;
    const before = measure([...pointers.values()]);
    const after = measure([...pointers.set(event.pointerId, point).values()]);
    const right = (after.x - before.x) / element.offsetHeight;
    const down = (after.y - before.y) / element.offsetHeight;
    if (pointers.size > 1 || event.shiftKey || event.buttons > 1) target.pan?.(right, down);
    else target.orbit?.(right, down);
    if (before.spread > 1 && after.spread > 1) target.zoom?.(before.spread / after.spread);
  }

  function onUp(event: PointerEvent) {
    if (!pointers.delete(event.pointerId)) return;
    sendButton(event, false);
    const { x, y } = fraction(event);
    if (press && event.type === "pointerup") target.click?.(x, y);
    press = null;
  }

  function onWheel(event: WheelEvent) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a trackpad arrives as small turns of the wheel, with Ctrl.
    const amount = pixels * (event.ctrlKey ? 0.01 : 0.0012);
    target.zoom?.(Math.exp(Math.max(-0.5, Math.min(0.5, amount))));
  }

  element.addEventListener("pointerdown", onDown, { signal });
  element.addEventListener("pointermove", onMove, { signal });
  element.addEventListener("pointerup", onUp, { signal });
  element.addEventListener("pointercancel", onUp, { signal });
  element.addEventListener("pointerleave", () => target.input({ type: "leave" }), { signal });
  if (!target.zoom) return;
  element.addEventListener("wheel", onWheel, { signal, passive: false });
  element.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
}
