import assert from "node:assert/strict";
import { describe } from "node:test";
import sharp from "sharp";
import { browserTest } from "./harness.ts";
import { installedProject, openBlankPage, SITE, squareScript } from "./installed_package.ts";

interface Target {
  samples?: number;
  type?: "HalfFloatType";
  colorSpace?: "srgb";
}

interface Setup {
  options: { antialias?: boolean; stencil?: boolean; reversedDepthBuffer?: boolean };
  /** Each is drawn to, and then copied to the canvas. null is the canvas itself. */
  targets: (Target | null)[];
  losesContext?: boolean;
}

/**
 * Runs in the page. For each target, counts the channels by which a scene with Lepida's square in
 * it differs from the same scene with a square of three.js's.
 */
async function compare([text, { options, targets, losesContext }]: [string, Setup]) {
  const THREE = await import("three");
  const { loadSwarm } = await import("lepida/three");
  const quad = (width: number, height: number, x: number, z: number, material: object) => {
    const geometry = new THREE.PlaneGeometry(width, height).translate(x, 0, z);
    return new THREE.Mesh(geometry, new THREE.MeshBasicMaterial(material));
  };
  // Uploading a canvas sets UNPACK_FLIP_Y_WEBGL, which three.js expects to stay set.
  const stripes = () => {
    const canvas = new OffscreenCanvas(1, 2);
    const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
    context.fillStyle = "#0f0";
    context.fillRect(0, 0, 1, 1);
    return Object.assign(new THREE.CanvasTexture(canvas), { magFilter: THREE.NearestFilter });
  };
  const camera = () => new THREE.OrthographicCamera(-2, 2, 1, -1, 1, 9).translateZ(5);
  const renderer = new THREE.WebGLRenderer(options);
  renderer.setSize(32, 16);
  const gl = renderer.getContext();
  const picture = (square: object, settings: Target | null) => {
    const type = THREE[settings?.type ?? "UnsignedByteType"];
    const target = settings && new THREE.WebGLRenderTarget(32, 16, { ...settings, type });
    const scene = new THREE.Scene().add(
      new THREE.Group().translateX(0.5).add(square),
      quad(4, 1.5, 0, -1, { map: stripes() }), // behind it
      quad(0.25, 2, 0.125, 1, { map: stripes() }), // in front
      quad(0.5, 2, 1, -0.5, { map: stripes(), transparent: true }), // behind, and drawn later
    );
    const pixels = new Uint8Array(4 * 32 * 16);
    renderer.setRenderTarget(target);
    renderer.render(scene, camera());
    renderer.setRenderTarget(null);
    if (target) renderer.render(quad(4, 2, 0, 0, { map: target.texture }), camera());
    gl.readPixels(0, 0, 32, 16, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return pixels;
  };
  const expected = targets.map((target) => picture(quad(1, 1, 0, 0, { color: "#c08040" }), target));
  const differences = (square: object, i: number) =>
    picture(square, targets[i]).filter((value, at) => Math.abs(value - expected[i][at]) > 2).length;
  const swarm = await loadSwarm(renderer, { text });
  swarm.step(-0.01); // as three.js's Timer may ask on the first frame
  if (losesContext) {
    differences(swarm, 0);
    const event = (name: string) => new Promise((done) => gl.canvas.addEventListener(name, done));
    renderer.forceContextLoss();
    await event("webglcontextlost");
    setTimeout(() => renderer.forceContextRestore());
    await event("webglcontextrestored");
  }
  const drawn = targets.map((_, i) => differences(swarm, i));
  swarm.close();
  return { drawn, without: differences(new THREE.Group(), 0) };
}

describe("lepida/three", () => {
  browserTest("draws what three.js would, among its objects, on any target", async (tab) => {
    tab.allow(/CONTEXT_LOST_WEBGL/);
    await openBlankPage(tab);
    const script = squareScript('square.material.color = "#c08040"');
    const targets: Target[] = [{}, { colorSpace: "srgb" }, { samples: 4, type: "HalfFloatType" }];
    for (const setup of [
      { options: { antialias: true }, targets: [null, ...targets, null] },
      { options: { stencil: true }, targets: [null], losesContext: true },
      { options: { reversedDepthBuffer: true }, targets: [null] },
    ]) {
      // Of the square's 8 by 8 pixels, 2 columns are hidden.
      const expected = { drawn: setup.targets.map(() => 0), without: 6 * 8 * 3 };
      const result = await tab.page.evaluate(compare, [script, setup] as [string, Setup]);
      assert.deepEqual(result, expected, JSON.stringify({ setup, result }));
    }
  });

  browserTest(
    "has an example in which monarchs fly",
    async ({ page, screenshot }) => {
      installedProject();
      // One frame is enough, and more would keep a software driver busy.
      await page.addInitScript(() => {
        const request = requestAnimationFrame;
        window.requestAnimationFrame = (callback) => {
          window.requestAnimationFrame = () => 0;
          return request((time) => {
            callback(time);
            document.title = "drawn";
          });
        };
      });
      await page.goto(`${SITE}/node_modules/lepida/example/`);
      await page.waitForFunction(() => document.title === "drawn", null, { polling: 50 });
      const picture = sharp(await screenshot("three.js example")).removeAlpha();
      const pixels = await picture.raw().toBuffer();
      // Nothing of three.js's is as orange as their wings.
      const orange = pixels.filter((red, i) => i % 3 === 0 && red > 100 && pixels[i + 2] < red / 3);
      assert.ok(orange.length > 0.01 * 480 * 300, `${orange.length} pixels are orange`);
    },
    { viewport: { width: 480, height: 300 } },
  );
});
