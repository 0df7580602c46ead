// The WebGL contexts of a runtime: one that all its own renderers share, and perhaps a host's.
import { UnsupportedError } from "./errors.ts";
import type { Contexts } from "./module.ts";

export type Canvas = HTMLCanvasElement | OffscreenCanvas;
export type Surface = Canvas | WebGL2RenderingContext;

export interface ContextOptions {
  /**
   * - A canvas: `lepida.renderer{window = true}` shows its image there at each `renderer:swap()`,
   *   and gives the canvas its width and height.
   * - Another library's context: `lepida.renderer{context = "host"}` draws in it.
   *
   * Headless renderers work with either, or with none.
   */
  surface?: Surface;
  /** Whether the page shows through a `transparent` renderer's canvas. The default is false. */
  alpha?: boolean;
  /** Until the context is restored, renderers raise errors. Scenes are not affected. */
  onContextLost?(): void;
  /** The same renderers work again, from their next draw. */
  onContextRestored?(): void;
}

function open(canvas: Canvas, alpha: boolean): WebGL2RenderingContext | null {
  // Lepida copies finished images to the canvas, which therefore needs no samples or depths.
  const attributes = { alpha, antialias: false, depth: false, powerPreference: "high-performance" };
  return (canvas as OffscreenCanvas).getContext("webgl2", attributes);
}

function hiddenCanvas(): Canvas | null {
  if (typeof OffscreenCanvas !== "undefined") return new OffscreenCanvas(1, 1);
  return typeof document === "undefined" ? null : document.createElement("canvas");
}

export class RuntimeContexts implements Contexts {
  readonly canvas: Canvas | null = null;
  readonly #options: ContextOptions;
  readonly #listeners = new AbortController();
  readonly #host: WebGL2RenderingContext | null = null;
  readonly #losses = new Map<WebGL2RenderingContext | null, number>();
  #own: WebGL2RenderingContext | null = null;
  #isSoftware: boolean | undefined;

  constructor(options: ContextOptions) {
    this.#options = options;
    const { surface } = options;
    if (surface && "getContext" in surface) {
      this.canvas = surface;
      this.#own = this.#watch(open(surface, options.alpha ?? false), true);
      if (!this.#own) {
        throw new UnsupportedError(
          "webgl2",
          "This browser or its graphics driver has no WebGL 2, or the canvas has another context.",
        );
      }
    } else if (surface) {
      if (!("texStorage3D" in surface)) {
        throw new UnsupportedError("webgl2", "The context is not one of WebGL 2.");
      }
      this.#host = this.#watch(surface, true);
    }
  }

  get(isHost: boolean): WebGL2RenderingContext | null {
    if (!isHost && !this.#own) {
      const canvas = hiddenCanvas();
      this.#own = this.#watch(canvas && open(canvas, false), false);
    }
    return isHost ? this.#host : this.#own;
  }

  losses(isHost: boolean): number {
    return this.#losses.get(isHost ? this.#host : this.#own) ?? 0;
  }

  isSoftware(): boolean {
    if (this.#isSoftware === undefined) {
      const canvas = hiddenCanvas() as OffscreenCanvas | null;
      const gl = canvas?.getContext("webgl2", { failIfMajorPerformanceCaveat: true });
      gl?.getExtension("WEBGL_lose_context")?.loseContext();
      this.#isSoftware = !gl;
    }
    return this.#isSoftware;
  }

  get isLost(): boolean {
    return (this.canvas ? this.#own : this.#host)?.isContextLost() ?? false;
  }

  close(): void {
    this.#listeners.abort();
    // A page may have only a few contexts. The caller's canvas keeps its own, to be used again.
    if (!this.canvas) this.#own?.getExtension("WEBGL_lose_context")?.loseContext();
  }

  #watch(gl: WebGL2RenderingContext | null, isSurface: boolean): WebGL2RenderingContext | null {
    const { signal } = this.#listeners;
    const onLost = (event: Event): void => {
      event.preventDefault(); // or the browser never restores it
      this.#losses.set(gl, (this.#losses.get(gl) ?? 0) + 1);
      if (isSurface) this.#options.onContextLost?.();
    };
    const onRestored = (): void => {
      if (isSurface) this.#options.onContextRestored?.();
    };
    gl?.canvas.addEventListener("webglcontextlost", onLost, { signal });
    gl?.canvas.addEventListener("webglcontextrestored", onRestored, { signal });
    return gl;
  }
}
