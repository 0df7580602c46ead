// A page that has only the studio's engine, and what engine.test.ts drives it with.
import { createEngine } from "../../web/studio/engine/engine.ts";
import type { EngineState, Output } from "../../web/studio/engine/protocol.ts";

const container = document.body.appendChild(document.createElement("div"));
container.style.cssText = "width: 64px; height: 48px";
const workerUrl = new URL("worker.js", import.meta.url);
const engine = createEngine({ container, workerUrl, timeLimit: 1 });
const output: Output[] = [];
engine.on("output", (lines) => output.push(...lines));

const harness = {
  engine,
  container,
  output,

  /** The lines start at the script's third. */
  script: (lines: string, background = "#204080") =>
    `local lepida = require "lepida"
local scene = lepida.scene { background = "${background}" }
${lines}
return scene
`,

  async until(holds: (state: EngineState) => unknown): Promise<void> {
    for (const deadline = Date.now() + 60_000; !holds(engine.state);) {
      if (Date.now() > deadline) throw new Error(`never ${holds}: ${JSON.stringify(engine.state)}`);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  },

  /** Returns the red, green and blue at the top left of a picture or of a video's frame. */
  corner(image: CanvasImageSource): number[] {
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context?.drawImage(image, 0, 0);
    return Array.from(context?.getImageData(0, 0, 1, 1).data.slice(0, 3) ?? []);
  },
};

declare global {
  var probe: typeof harness;
}
globalThis.probe = harness;
