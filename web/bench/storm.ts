// Times Lepida's storm and three.js's on a 2x1 grid, in one page. tools/bench.mjs calls `measure`.
import { alternate, DT, threeStorm } from "../../scripts/bench/three/frames.ts";
import { createRuntime } from "../runtime/runtime.ts";

const MODULE = "lepida.bench.browser";

export interface Settings {
  count: number;
  frames: number;
  /** Whether to compare with a frame at full detail, which is slow. */
  fidelity: boolean;
}

export async function measure(settings: Settings) {
  const wing = new Image();
  wing.src = "wing.png";
  await wing.decode();
  const three = threeStorm({ count: settings.count, grid: [2, 1], wing });

  const canvas = document.createElement("canvas");
  const wasm = new URL("lepida.wasm", import.meta.url);
  const runtime = await createRuntime({ wasm, surface: canvas });
  runtime.writeFile("wing.png", new Uint8Array(await (await fetch(wing.src)).arrayBuffer()));
  runtime.call(MODULE, "start", settings.count, "wing.png");
  const gl = canvas.getContext("webgl2") as WebGL2RenderingContext;
  const lepida = {
    gl,
    draw() {
      runtime.call(MODULE, "frame", DT);
      // The pixel that is read must be the canvas's.
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, null);
    },
  };

  const [lepidaTime, threeTime] = alternate(settings.frames, [lepida, three]);
  const pictures = {
    lepida: canvas.toDataURL(),
    three: (three.gl.canvas as HTMLCanvasElement).toDataURL(),
  };
  const fidelity = settings.fidelity ? runtime.call(MODULE, "fidelity") : {};
  const figures = { ms_per_frame: lepidaTime, three_ms_per_frame: threeTime, ...Object(fidelity) };
  return { figures, pictures };
}
