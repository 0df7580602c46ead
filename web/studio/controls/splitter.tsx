import type { Signal } from "@preact/signals";

interface SplitterProps {
  label: string;
  class: string;
  /** "x" for a vertical line that moves sideways. */
  axis: "x" | "y";
  /** The percentage of the parent that lies to the right of the line, or below it. */
  percent: Signal<number>;
  min: number;
  max: number;
}

const KEY_STEPS: Record<string, number> = {
  ArrowLeft: 2,
  ArrowUp: 2,
  ArrowRight: -2,
  ArrowDown: -2,
};

/** A line between two panes that is dragged, or moved with the arrow keys. */
export function Splitter({ label, class: extra, axis, percent, min, max }: SplitterProps) {
  function set(value: number) {
    percent.value = Math.max(min, Math.min(max, value));
  }

  return (
    <div
      class={`splitter splitter-${axis} ${extra}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={axis === "x" ? "vertical" : "horizontal"}
      aria-valuenow={Math.round(percent.value)}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const box = currentTarget.parentElement?.getBoundingClientRect();
        if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
        set(
          100 *
            (axis === "x"
              ? (box.right - clientX) / box.width
              : (box.bottom - clientY) / box.height),
        );
      }}
      onKeyDown={(event) => {
        const step = KEY_STEPS[event.key];
        if (!step) return;
        event.preventDefault();
        set(percent.value + step);
      }}
    />
  );
}
