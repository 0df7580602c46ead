// Draws a Lepida scene as an object of a three.js scene, in three.js's own context.
import {
  BufferGeometry,
  type Camera,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type Object3D,
  type Scene,
  SRGBColorSpace,
  Vector4,
  type WebGLRenderer,
} from "three";
import type { Argument, Json } from "../runtime/values.ts";
import { checkNames, type SceneOptions } from "./options.ts";
import { Playback } from "./playback.ts";
import type { Source } from "./sources.ts";

/** A Lepida scene as a three.js object. Add it to a scene, and call `step` for each frame. */
export interface Swarm extends Object3D {
  /** The Lepida scene's time, in seconds. */
  readonly time: number;
  /** Advances by some seconds, kept from 0 to 0.25, and then calls `onMessage`. */
  step(seconds: number): void;
  /** Goes to an instant, which may be earlier. */
  seek(time: number): void;
  /** Calls the script's `page.on(name, handler)` with plain data, and returns its result. */
  send(name: string, data?: Argument): Json;
  /** Removes it from its parent, and frees everything. */
  close(): void;
}

/** It is drawn after the opaque objects, which hide it, and before glass and blended ones. */
const RENDER_ORDER = 1e6;

const view = new Matrix4();
const viewport = new Vector4();

/** An empty mesh, so that three.js calls it with its framebuffer bound. */
class SwarmMesh extends Mesh<BufferGeometry, MeshBasicMaterial> implements Swarm {
  readonly #playback: Playback;
  readonly #renderer: WebGLRenderer;
  #lastError = "";

  constructor(playback: Playback, renderer: WebGLRenderer) {
    super(new BufferGeometry(), new MeshBasicMaterial());
    this.#playback = playback;
    this.#renderer = renderer;
    this.frustumCulled = false;
    this.renderOrder = RENDER_ORDER;
  }

  get time(): number {
    return this.#playback.time;
  }

  step(seconds: number): void {
    this.#playback.step(seconds);
    this.#playback.deliver();
  }

  seek(time: number): void {
    this.#playback.seek(time);
  }

  send(name: string, data?: Argument): Json {
    return this.#playback.send(name, data);
  }

  close(): void {
    this.removeFromParent();
    this.geometry.dispose();
    this.material.dispose();
    this.#playback.runtime.close();
  }

  override clone(): never {
    throw new Error("a swarm cannot be cloned; load it again");
  }

  override onBeforeRender(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    // A pass that overrides materials wants normals or the like, and not colours.
    if (scene.overrideMaterial) return;
    // Mirrors tilt the near plane, and Lepida cannot be tested against such depths.
    const { elements } = camera.projectionMatrix;
    if (elements[2] !== 0 || elements[6] !== 0) return;
    // An exception would leave three.js in the middle of a frame.
    try {
      this.#draw(renderer, camera);
      this.#lastError = "";
    } catch (error) {
      if (String(error) !== this.#lastError && !this.#playback.runtime.isContextLost) {
        this.#lastError = String(error);
        queueMicrotask(() => this.#playback.fail(error));
      }
    }
  }

  #draw(renderer: WebGLRenderer, camera: Camera): void {
    if (renderer !== this.#renderer) {
      throw new Error("a swarm can be drawn only by the renderer that it was loaded with");
    }
    const target = renderer.getRenderTarget();
    const { z: width, w: height } = renderer.getCurrentViewport(viewport);
    view.multiplyMatrices(camera.matrixWorldInverse, this.matrixWorld);
    if (width < 1 || height < 1 || view.determinant() === 0) return;
    // three.js's shaders write linear light to every target but the canvas.
    const isSrgb = !target && renderer.outputColorSpace === SRGBColorSpace;
    this.#playback.call(
      "draw_in_host",
      [width, height, target?.samples, target?.texture.type].join(),
      { view: view.elements, projection: camera.projectionMatrix.elements },
      { encoding: isSrgb ? "srgb" : "linear" },
    );
  }
}

/** Runs a scene's script, for drawing with this renderer. */
export async function loadSwarm(
  renderer: WebGLRenderer,
  script: Source,
  options: SceneOptions = {},
): Promise<Swarm> {
  checkNames(options);
  if (!(renderer as { isWebGLRenderer?: boolean } | undefined)?.isWebGLRenderer) {
    throw new TypeError("loadSwarm needs three.js's WebGLRenderer");
  }
  if (renderer.capabilities.logarithmicDepthBuffer) {
    throw new Error("a swarm cannot be tested against a logarithmic depth buffer");
  }
  const surface = renderer.getContext() as WebGL2RenderingContext;
  const swarm = new SwarmMesh(await Playback.open(script, options, { surface }), renderer);
  options.signal?.addEventListener("abort", () => swarm.close());
  return swarm;
}
