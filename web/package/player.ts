// Plays a scene on a canvas, on the page's thread.
import type { Argument, Json } from "../runtime/values.ts";
import { followInput, makeFocusable } from "./canvas_input.ts";
import { CanvasWatcher } from "./canvas_watcher.ts";
import { checkNames, type SceneOptions } from "./options.ts";
import { checkSeconds, Playback } from "./playback.ts";
import type { Source } from "./sources.ts";

export interface PlayOptions extends SceneOptions {
  /** Default true, unless the user's system asks for reduced motion. */
  autoplay?: boolean;
  /** Lets the user orbit, pan and zoom. Default false. */
  controls?: boolean;
  /** Shows the page in place of the background and the sky. Default false. */
  transparent?: boolean;
  /** Anti-aliasing samples per pixel. Default 4. */
  samples?: number;
  /** The most pixels that are drawn across one CSS pixel. Default 2. */
  maxPixelRatio?: number;
}

export interface Player {
  /** The scene's time, in seconds. */
  readonly time: number;
  /** A scene that is playing still waits while its canvas is hidden or its context is lost. */
  readonly paused: boolean;
  /** Seconds of the scene per second. Default 1. */
  speed: number;
  play(): void;
  pause(): void;
  /** Goes to an instant, which may be earlier. */
  seek(time: number): void;
  /** Calls the script's `page.on(name, handler)` with plain data, and returns its result. */
  send(name: string, data?: Argument): Json;
  /** Draws now, and not at the next frame. The canvas can be copied or saved just after it. */
  draw(): void;
  /** Returns to the scene's own camera. */
  resetView(): void;
  /** Frees everything, and clears the canvas. Closing it again does nothing. */
  close(): void;
}

const OPTIONS = ["autoplay", "controls", "transparent", "samples", "maxPixelRatio"];

class CanvasPlayer implements Player {
  readonly #canvas: HTMLCanvasElement;
  readonly #playback: Playback;
  readonly #options: PlayOptions;
  readonly #watcher: CanvasWatcher;
  readonly #lifetime = new AbortController();
  readonly #maxSide: number;
  #paused: boolean;
  #speed = 1;
  #request = 0;
  /** Of the last frame, unless playback has rested since. */
  #timestamp?: number;

  constructor(canvas: HTMLCanvasElement, playback: Playback, options: PlayOptions) {
    const { signal } = this.#lifetime;
    const schedule = () => this.#schedule();
    const gl = canvas.getContext("webgl2");
    this.#canvas = canvas;
    this.#playback = playback;
    this.#options = options;
    this.#maxSide = Math.min(gl?.getParameter(gl.MAX_RENDERBUFFER_SIZE) ?? 2048, 16384);
    this.#paused = !(options.autoplay ?? !matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.#watcher = new CanvasWatcher(canvas, schedule, signal);
    canvas.addEventListener("webglcontextrestored", schedule, { signal });
    options.signal?.addEventListener("abort", () => this.close(), { signal });
    const onViewMoved = options.controls ? schedule : undefined;
    followInput(canvas, playback, { isPaused: () => this.#paused, onViewMoved, signal });
    schedule();
  }

  get time(): number {
    return this.#playback.time;
  }

  get paused(): boolean {
    return this.#paused;
  }

  get speed(): number {
    return this.#speed;
  }

  set speed(speed: number) {
    checkSeconds("speed", speed);
    this.#speed = speed;
  }

  play(): void {
    this.#paused = false;
    this.#schedule();
  }

  pause(): void {
    this.#paused = true;
    this.#timestamp = undefined;
  }

  seek(time: number): void {
    this.#schedule();
    this.#playback.seek(time);
    this.#timestamp = undefined;
  }

  send(name: string, data?: Argument): Json {
    this.#schedule();
    return this.#playback.send(name, data);
  }

  draw(): void {
    if (this.#playback.runtime.isContextLost) return;
    const { samples, transparent, maxPixelRatio = 2 } = this.#options;
    this.#watcher.fit(maxPixelRatio, this.#maxSide, (size) => {
      this.#playback.call("draw", { ...size, samples, transparent });
    });
  }

  resetView(): void {
    this.#playback.call("reset_view");
    this.#schedule();
  }

  close(): void {
    this.pause();
    cancelAnimationFrame(this.#request);
    this.#playback.runtime.close();
    this.#lifetime.abort();
  }

  #schedule(): void {
    if (!this.#watcher.isVisible) this.#timestamp = undefined;
    if (!this.#request && this.#playback.runtime.isAlive) {
      this.#request = requestAnimationFrame((timestamp) => this.#frame(timestamp));
    }
  }

  #frame(timestamp: number): void {
    const playback = this.#playback;
    const last = this.#timestamp;
    this.#request = 0;
    this.#timestamp = undefined;
    try {
      if (this.#watcher.isVisible && !playback.runtime.isContextLost) {
        if (!this.#paused) {
          this.#timestamp = timestamp;
          playback.step((timestamp - (last ?? timestamp)) / 1000, this.#speed);
          if (playback.keys.length > 0) makeFocusable(this.#canvas, this.#lifetime.signal);
        }
        this.draw();
        if (!this.#paused) this.#schedule();
      }
    } catch (error) {
      // A context can be lost in the middle of a draw. Restoring it schedules the next frame.
      if (!playback.runtime.isContextLost) {
        this.pause();
        playback.fail(error);
      }
    }
    playback.deliver();
  }
}

function findCanvas(target: HTMLCanvasElement | string): HTMLCanvasElement {
  const canvas = typeof target === "string" ? document.querySelector(target) : target;
  if (!(canvas instanceof HTMLCanvasElement)) {
    throw new TypeError(`play needs a canvas or its selector, and '${target}' is neither`);
  }
  return canvas;
}

/** What each canvas shows, and the number of the last call of `play` for it. */
const canvases = new WeakMap<HTMLCanvasElement, { calls: number; player?: Player }>();

/**
 * Plays a scene's script on a canvas, in place of any that is playing there. It resolves when the
 * first picture is drawn.
 * @param target a canvas, or a CSS selector of one
 */
export async function play(
  target: HTMLCanvasElement | string,
  script: Source,
  options: PlayOptions = {},
): Promise<Player> {
  const canvas = findCanvas(target);
  checkNames(options, OPTIONS);
  if (!((options.maxPixelRatio ?? 1) > 0)) {
    throw new RangeError(`maxPixelRatio must be above 0, not ${options.maxPixelRatio}`);
  }
  const use = canvases.get(canvas) ?? { calls: 0 };
  const call = ++use.calls;
  canvases.set(canvas, use);
  // A context keeps the attributes that it was first made with, and a later scene may need alpha.
  const playback = await Playback.open(script, options, { surface: canvas, alpha: true });
  if (call !== use.calls) {
    playback.runtime.close();
    throw new DOMException("a later call of play took the canvas", "AbortError");
  }
  use.player?.close();
  const player = (use.player = new CanvasPlayer(canvas, playback, options));
  try {
    player.draw();
  } catch (error) {
    player.close();
    throw error;
  }
  return player;
}
