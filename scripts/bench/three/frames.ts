// Draws and times frames of the storm. web/bench/ uses this too.
import * as THREE from "three";
import { buildStorm, type StormOptions } from "./storm";

type Context = WebGLRenderingContext | WebGL2RenderingContext;

const [WIDTH, HEIGHT] = [1280, 720];
const WARM_UP = 2;
export const DT = 1 / 60;

export interface Contestant {
  gl: Context;
  /** Takes a step and draws it. */
  draw(): void;
}

export function threeStorm(options: Omit<StormOptions, "aspect">): Contestant {
  const renderer = new THREE.WebGLRenderer({ powerPreference: "high-performance" });
  renderer.setSize(WIDTH, HEIGHT);
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.type = THREE.BasicShadowMap; // the cheapest look-up
  renderer.debug.onShaderError = (context, program) => {
    throw new Error(`A shader failed: ${context.getProgramInfoLog(program)}`);
  };
  const { scene, camera, time } = buildStorm({ ...options, aspect: WIDTH / HEIGHT });
  return {
    gl: renderer.getContext(),
    draw() {
      time.value += DT;
      renderer.render(scene, camera);
    },
  };
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

function timeFrame({ gl, draw }: Contestant): number {
  const start = performance.now();
  draw();
  // Chromium's gl.finish() does not wait for the driver. Reading a pixel does.
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  const time = performance.now() - start;
  const error = gl.getError();
  if (error !== gl.NO_ERROR || gl.isContextLost()) {
    throw new Error(`WebGL failed with error 0x${error.toString(16)}`);
  }
  return time;
}

/** Returns the median milliseconds of each one's frames. They take turns. */
export function alternate(frames: number, contestants: Contestant[]): number[] {
  const rounds = Array.from({ length: WARM_UP + frames }, () => contestants.map(timeFrame));
  return contestants.map((_, i) => median(rounds.slice(WARM_UP).map((round) => round[i])));
}
