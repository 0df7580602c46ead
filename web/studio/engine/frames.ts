// Decides when the worker runs its next frame.
import type { Report } from "./messages.ts";

// A hidden page gets no animation frames, but a new script must still be drawn.
const FALLBACK_MS = 1000;
const REFINE_MS = 300;
// A request that comes this soon after a frame was probably waiting for it, as during a drag.
const BACKLOG_MS = 12;

const channel = new MessageChannel();
const waiting: (() => void)[] = [];
channel.port1.addEventListener("message", () => waiting.shift()?.());
channel.port1.start();

/** Resolves after the messages that have already come. Unlike a timer, it is never throttled. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    waiting.push(resolve);
    channel.port2.postMessage(0);
  });
}

export class Frames {
  /** Gets the seconds since the last frame began, if this one follows it at once. */
  readonly #run: (interval?: number) => Report | undefined;
  #cancel: (() => void) | undefined;
  #due: Report["next"] = "none";
  #lastStart = 0;
  #lastEnd = -Infinity;
  #isContinuous = false;

  constructor(run: (interval?: number) => Report | undefined) {
    this.#run = run;
  }

  /** Asks for a frame, because something may have changed. */
  wake(): void {
    if (this.#due === "now") return;
    if (this.#due !== "frame") {
      this.#isContinuous = performance.now() - this.#lastEnd < BACKLOG_MS;
      this.#schedule("frame");
    }
    const cancel = this.#cancel;
    const timer = setTimeout(() => this.#frame(), FALLBACK_MS);
    this.#cancel = () => {
      cancel?.();
      clearTimeout(timer);
    };
  }

  /** Says that the time since the last frame went on other work. */
  interrupt(): void {
    this.#isContinuous = false;
    this.#lastEnd = -Infinity;
  }

  #schedule(due: Report["next"]): void {
    this.#cancel?.();
    this.#cancel = undefined;
    this.#due = due;
    if (due === "now") {
      let isWanted = true;
      this.#cancel = () => (isWanted = false);
      void nextTask().then(() => isWanted && this.#frame());
    } else if (due === "frame") {
      const request = requestAnimationFrame(() => this.#frame());
      this.#cancel = () => cancelAnimationFrame(request);
    } else if (due === "refine") {
      const timer = setTimeout(() => this.#frame(), REFINE_MS);
      this.#cancel = () => clearTimeout(timer);
    }
  }

  #frame(): void {
    const start = performance.now();
    const report = this.#run(this.#isContinuous ? (start - this.#lastStart) / 1000 : undefined);
    this.#lastStart = start;
    this.#lastEnd = report?.stats ? performance.now() : -Infinity;
    this.#isContinuous = report?.next === "frame";
    this.#schedule(report?.next ?? "none");
  }
}
