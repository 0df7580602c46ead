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

export interface Size {
  width: number;
  height: number;
}

const SIDES = ["width", "height"] as const;

/**
 * A canvas is laid out at its number of pixels unless CSS says otherwise, so following the pixel
 * ratio would make it grow for ever. This lays it out at the `width` and `height` that the page
 * gave it, whatever it is drawn at.
 */
class NaturalSize implements Size {
  width: number;
  height: number;
  readonly #canvas: HTMLCanvasElement;
  readonly #hasOwnRatio: boolean;
  readonly #observer: MutationObserver;

  constructor(canvas: HTMLCanvasElement, onChange: () => void, signal: AbortSignal) {
    this.width = canvas.width;
    this.height = canvas.height;
    this.#canvas = canvas;
    this.#hasOwnRatio = !/^(auto|$)/.test(getComputedStyle(canvas).aspectRatio);
    this.#observer = new MutationObserver((records) => {
      this.#follow(records);
      onChange();
    });
    this.#observer.observe(canvas, { attributeFilter: [...SIDES] });
    signal.addEventListener("abort", () => {
      this.drawing(() => {
        canvas.width = 0; // Chromium clears a WebGL canvas only if its size changes
        Object.assign(canvas, { width: this.width, height: this.height });
      });
      this.#observer.disconnect();
    });
    setStyles(canvas, this.#styles(), signal);
  }

  /** Calls `resize`, whose changes to the canvas's size are not the page's. */
  drawing(resize: () => void): void {
    this.#follow(this.#observer.takeRecords());
    try {
      resize();
    } finally {
      this.#observer.takeRecords();
    }
  }

  #styles(): Record<string, string> {
    return {
      contain: "size",
      "contain-intrinsic-size": `${this.width}px ${this.height}px`,
      // With `auto`, the ratio is the content's, whatever the `box-sizing`.
      ...(!this.#hasOwnRatio && { "aspect-ratio": `auto ${this.width} / ${this.height}` }),
    };
  }

  #follow(records: MutationRecord[]): void {
    for (const { attributeName } of records) {
      const side = attributeName as keyof Size;
      this[side] = this.#canvas[side];
      for (const style of Object.entries(this.#styles())) this.#canvas.style.setProperty(...style);
    }
  }
}

export class CanvasWatcher {
  readonly #canvas: HTMLCanvasElement;
  readonly #natural: NaturalSize;
  readonly #signal: AbortSignal;
  #width: number;
  #height: number;
  #isInView = true;

  /** Calls `onChange` after each change, until the signal aborts. */
  constructor(canvas: HTMLCanvasElement, onChange: () => void, signal: AbortSignal) {
    this.#canvas = canvas;
    this.#signal = signal;
    this.#natural = new NaturalSize(canvas, onChange, signal);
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
    return this.#isInView && !document.hidden && this.#hasArea;
  }

  get #hasArea(): boolean {
    return this.#width > 0 && this.#height > 0;
  }

  /** Gives the canvas its size in pixels, and calls `draw` with it. */
  fit(maxPixelRatio: number, maxSide: number, draw: (size: Size) => void): void {
    this.#natural.drawing(() => {
      // A canvas that is not laid out may still be drawn, to be copied.
      const { width, height } = this.#hasArea
        ? { width: this.#width, height: this.#height }
        : this.#natural;
      const wanted = this.#hasArea ? Math.min(devicePixelRatio, maxPixelRatio) : 1;
      const ratio = Math.min(wanted, maxSide / Math.max(width, height, 1));
      const scaled = (length: number) => Math.max(1, Math.round(length * ratio));
      const size = { width: scaled(width), height: scaled(height) };
      for (const side of this.#signal.aborted ? [] : SIDES) {
        if (this.#canvas[side] !== size[side]) this.#canvas[side] = size[side];
      }
      draw(size);
    });
  }
}
