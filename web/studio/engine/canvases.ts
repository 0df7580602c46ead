// The canvas in the engine's container. A worker keeps its canvas, so each needs a new one.
import type { Size } from "./messages.ts";

// A phone's full density costs more than it shows.
const MAX_PIXEL_RATIO = 2;
const MAX_SIDE = 4096;

export class Canvases {
  readonly #container: HTMLElement;
  readonly #observer: ResizeObserver;
  #canvases: HTMLCanvasElement[] = [];
  #size: Size = { width: 16, height: 16 };

  constructor(container: HTMLElement, onResize: (size: Size) => void) {
    this.#container = container;
    this.#observer = new ResizeObserver(() => onResize(this.measure()));
    try {
      this.#observer.observe(container, { box: "device-pixel-content-box" });
    } catch {
      this.#observer.observe(container); // Safari
    }
  }

  static get isSupported(): boolean {
    return "transferControlToOffscreen" in HTMLCanvasElement.prototype;
  }

  /** Returns the size to render at. A hidden container keeps its last. */
  measure(): Size {
    const { clientWidth: width, clientHeight: height } = this.#container;
    if (width > 0 && height > 0) {
      const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO, MAX_SIDE / Math.max(width, height));
      const scaled = (length: number): number => Math.max(1, Math.round(length * ratio));
      this.#size = { width: scaled(width), height: scaled(height) };
    }
    return this.#size;
  }

  /** Adds a canvas under the old one, whose last picture shows until `removeOld`. */
  add(): OffscreenCanvas {
    const canvas = document.createElement("canvas");
    Object.assign(canvas.style, {
      position: "absolute",
      inset: "0",
      width: "100%",
      height: "100%",
    });
    if (this.#container.isConnected && getComputedStyle(this.#container).position === "static") {
      this.#container.style.position = "relative";
    }
    this.#container.prepend(canvas);
    this.#canvases.unshift(canvas);
    return canvas.transferControlToOffscreen();
  }

  removeOld(): void {
    for (const canvas of this.#canvases.splice(1)) canvas.remove();
  }

  dispose(): void {
    this.#observer.disconnect();
    for (const canvas of this.#canvases.splice(0)) canvas.remove();
  }
}
