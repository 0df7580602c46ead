import assert from "node:assert/strict";
import { describe } from "node:test";
import sharp from "sharp";
import { browserTest } from "./harness.ts";
import { installedProject, openBlankPage, SITE, squareScript } from "./installed_package.ts";

interface Setup {
  renderer?: { antialias?: boolean; stencil?: boolean; reversedDepthBuffer?: boolean };
  /** Of a render target, which is then copied to the canvas. */
  target?: { samples?: number; type?: "HalfFloatType"; colorSpace?: "srgb" };
}

/**
 * Runs in the page. Returns how far each picture of a scene with Lepida's square in it is from that
 * of the same scene with a square of three.js's: the number of channels that differ.
 */
async function compare([text, setups]: [string, Setup[]]) {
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
  const camera = new THREE.OrthographicCamera(-2, 2, 1, -1, 1, 9).translateZ(5);
  const results = [];
  for (const setup of setups) {
    const renderer = new THREE.WebGLRenderer(setup.renderer);
    renderer.setSize(32, 16);
    const gl = renderer.getContext();
    const type = THREE[setup.target?.type ?? "UnsignedByteType"];
    const target = setup.target && new THREE.WebGLRenderTarget(32, 16, { ...setup.target, type });
    const copy = target && quad(4, 2, 0, 0, { map: target.texture });
    const picture = (square: object) => {
      const scene = new THREE.Scene().add(
        new THREE.Group().translateX(0.5).add(square),
        quad(4, 1.5, 0, -1, { map: stripes() }), // behind it
        quad(0.25, 2, 0.125, 1, { map: stripes() }), // in front
        quad(0.5, 2, 1, -0.5, { map: stripes(), transparent: true }), // behind, and drawn later
      );
      const pixels = new Uint8Array(4 * 32 * 16);
      renderer.setRenderTarget(target ?? null);
      renderer.render(scene, camera.clone());
      renderer.setRenderTarget(null);
      if (copy) renderer.render(copy, camera.clone());
      gl.readPixels(0, 0, 32, 16, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
      return pixels;
    };
    const expected = picture(quad(1, 1, 0, 0, { color: "#c08040" }));
    const differences = (pixels: Uint8Array) =>
      pixels.filter((value, i) => Math.abs(value - expected[i]) > 2).length;
    const swarm = await loadSwarm(renderer, { text });
    const drawn = [picture(swarm), picture(swarm)].map(differences);
    swarm.close();
    results.push({ setup, drawn, isMissed: differences(picture(new THREE.Group())) > 100 });
    renderer.dispose();
  }
  return results;
}

describe("lepida/three", () => {
  browserTest(
    "draws what three.js would, among its objects, on each kind of target",
    async (tab) => {
      await openBlankPage(tab);
      const setups: Setup[] = [
        { renderer: {} },
        { renderer: { antialias: true } },
        { renderer: { antialias: true, stencil: true } },
        { renderer: { reversedDepthBuffer: true } },
        { target: {} },
        { target: { colorSpace: "srgb" } },
        { target: { samples: 4, type: "HalfFloatType" } },
      ];
      const script = squareScript('square.material.color = "#c08040"');
      assert.deepEqual(
        await tab.page.evaluate(compare, [script, setups] as [string, Setup[]]),
        setups.map((setup) => ({ setup, drawn: [0, 0], isMissed: true })),
      );
    },
  );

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
