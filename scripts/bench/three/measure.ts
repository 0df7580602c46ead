// Times the storm, and leaves the results as the page's text, a "name value" pair on each line.
// The address's query gives count, grid (as "10x10"), frames, and whether to add the picture.
import * as THREE from "three";
import { buildStorm } from "./storm";

const [WIDTH, HEIGHT] = [1280, 720];
const WARM_UP = 2;
const DT = 1 / 60;

function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function driverName(gl: WebGLRenderingContext | WebGL2RenderingContext): string {
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  const name: string = gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  if (name.includes("SwiftShader")) {
    throw new Error("Chromium fell back to SwiftShader, which is far slower than Lepida's driver");
  }
  return name;
}

function measure(query: URLSearchParams): string[] {
  const renderer = new THREE.WebGLRenderer({ powerPreference: "high-performance" });
  renderer.setSize(WIDTH, HEIGHT);
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.type = THREE.BasicShadowMap; // the cheapest look-up
  renderer.debug.onShaderError = (context, program) => {
    throw new Error(`A shader failed: ${context.getProgramInfoLog(program)}`);
  };
  const gl = renderer.getContext();
  const lines = [`driver ${driverName(gl)}`];

  const [across, along] = String(query.get("grid")).split("x").map(Number);
  const { scene, camera, time } = buildStorm({
    count: Number(query.get("count")),
    grid: [across, along],
    wing: document.images[0],
    aspect: WIDTH / HEIGHT,
  });
  const pixel = new Uint8Array(4);
  const times = Array.from({ length: WARM_UP + Number(query.get("frames")) }, () => {
    const start = performance.now();
    time.value += DT;
    renderer.render(scene, camera);
    // Chromium's gl.finish() does not wait for the driver. Reading a pixel does.
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    return performance.now() - start;
  });
  const error = gl.getError();
  if (error !== gl.NO_ERROR || gl.isContextLost()) {
    throw new Error(`WebGL failed with error 0x${error.toString(16)}`);
  }

  lines.push(`ms_per_frame ${median(times.slice(WARM_UP)).toFixed(1)}`);
  if (query.get("picture")) {
    lines.push(`picture ${renderer.domElement.toDataURL()}`);
  }
  return lines;
}

// Everything runs within the load event: Chromium's --dump-dom prints the page after it, and no
// frame is presented in between.
addEventListener("load", () => {
  let lines: string[];
  try {
    lines = measure(new URLSearchParams(location.search));
  } catch (error) {
    lines = [`error ${error instanceof Error ? error.message : error}`];
  }
  document.body.textContent = `\n${lines.join("\n")}\n`;
});
