// Follows a canvas's size in device pixels, and whether it can be seen.

/** Sets inline styles until the signal aborts. */
export function setStyles(
  element: HTMLElement,
  styles: Record<string, string>,
  signal: AbortSignal,
): void {
  for (const [name, value] of Object.entries(styles)) {
    const before = element.style.getPropertyValue(name);
    element.style.setProperty(name, value);
    signal.addEventListener("abort", () => element.style.setProperty(name, before));
  }
}

/**
 * A canvas is laid out at its number of pixels unless CSS says otherwise, so following the pixel
 * ratio would make it grow for ever. This keeps the natural size that it has now.
 */
function keepNaturalSize(canvas: HTMLCanvasElement, signal: AbortSignal): void {
  const { width, height } = canvas;
  const styles: Record<string, string> = {
    contain: "size",
    "contain-intrinsic-size": `${width}px ${height}px`,
  };
  if (/^(auto|$)/.test(getComputedStyle(canvas).aspectRatio)) {
    styles["aspect-ratio"] = `${width} / ${height}`;
  }
  setStyles(canvas, styles, signal);
  signal.addEventListener("abort", () => Object.assign(canvas, { width, height }));
}

export class CanvasWatcher {
  #width: number;
  #height: number;
  #isInView = true;

  /** Calls `onChange` after each change, until the signal aborts. */
  constructor(canvas: HTMLCanvasElement, onChange: () => void, signal: AbortSignal) {
    keepNaturalSize(canvas, signal);
    const style = getComputedStyle(canvas);
    const pixels = (name: string) => parseFloat(style.getPropertyValue(`padding-${name}`)) || 0;
    this.#width = canvas.clientWidth - pixels("left") - pixels("right");
    this.#height = canvas.clientHeight - pixels("top") - pixels("bottom");
    const observers = [
      new ResizeObserver(([{ contentRect }]) => {
        this.#width = contentRect.width;
        this.#height = contentRect.height;
        onChange();
      }),
      new IntersectionObserver((entries) => {
        this.#isInView = entries[entries.length - 1].isIntersecting;
        onChange();
      }),
    ];
    for (const observer of observers) {
      observer.observe(canvas);
      signal.addEventListener("abort", () => observer.disconnect());
    }
    document.addEventListener("visibilitychange", onChange, { signal });
    const watchRatio = () => {
      const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
      query.addEventListener("change", watchRatio, { once: true, signal });
      query.addEventListener("change", onChange, { once: true, signal });
    };
    watchRatio();
  }

  get isVisible(): boolean {
    return this.#isInView && !document.hidden && this.#width > 0 && this.#height > 0;
  }

  /** Returns the size to draw at. */
  size(maxPixelRatio: number, maxSide: number): { width: number; height: number } {
    const longest = Math.max(this.#width, this.#height, 1);
    const ratio = Math.min(devicePixelRatio, maxPixelRatio, maxSide / longest);
    const scaled = (length: number) => Math.max(1, Math.round(length * ratio));
    return { width: scaled(this.#width), height: scaled(this.#height) };
  }
}
