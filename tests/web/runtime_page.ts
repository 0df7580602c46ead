// Gives the runtime's tests what they use in the page.
import * as runtime from "../../web/runtime/runtime.ts";

const compiled = runtime.compileRuntime("lepida.wasm");

const page = {
  ...runtime,
  start: async (options: Partial<runtime.RuntimeOptions> = {}) =>
    runtime.createRuntime({ wasm: await compiled, ...options }),

  /** Returns the name and the message of what a function throws. */
  failure(run: () => unknown): string {
    try {
      run();
      return "no error";
    } catch (error) {
      return String(error);
    }
  },

  /** Returns the middle pixel of what has just been drawn on a canvas. */
  pixel(canvas: OffscreenCanvas): number[] {
    const copy = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
    copy.drawImage(canvas, -canvas.width / 2, -canvas.height / 2);
    return [...copy.getImageData(0, 0, 1, 1).data];
  },

  /** Counts the calls of each of a context's methods. */
  countCalls(gl: WebGL2RenderingContext): Map<string, number> {
    const counts = new Map<string, number>();
    const prototype = WebGL2RenderingContext.prototype;
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value === "function") {
        Reflect.set(gl, name, (...values: unknown[]) => {
          const deletesNothing = name.startsWith("delete") && !values[0];
          counts.set(name, (counts.get(name) ?? 0) + (deletesNothing ? 0 : 1));
          return Reflect.apply(value, gl, values);
        });
      }
    }
    return counts;
  },
};

declare global {
  var runtimePage: typeof page;
}
globalThis.runtimePage = page;

const policy = Object.assign(document.createElement("meta"), {
  httpEquiv: "Content-Security-Policy",
  content: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
});
document.head.append(policy);
