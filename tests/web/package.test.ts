import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { build } from "esbuild";
import type { Page } from "playwright-core";
import sharp from "sharp";
import type { Player, PlayOptions } from "../../web/package/index.ts";
import { browserTest, ROOT } from "./harness.ts";
import { installedProject, openBlankPage, SITE, squareScript } from "./installed_package.ts";

declare const player: Player;
declare const seen: unknown[];

const RED = "255,0,0";
const BLUE = "0,0,255";
const CANVAS = '<canvas style="display: block" width="80" height="40"></canvas>';
const SMALL = { viewport: { width: 200, height: 100 } };

/** Plays a script as `player`. Its messages and errors are listed in `seen`. */
function start(page: Page, text: string, options: PlayOptions = {}) {
  return page.evaluate(
    async ([text, options]) => {
      const { play } = await import("lepida");
      const seen: unknown[] = [];
      const player = await play(
        "canvas",
        { text },
        {
          onMessage: (name: string, data: unknown) => seen.push([name, data]),
          onError: (error: Error) => seen.push(error.message),
          ...options,
        },
      );
      Object.assign(window, { player, seen });
    },
    [text, options] as const,
  );
}

function frames(page: Page, count = 3) {
  return page.evaluate(async (count) => {
    while (count-- > 0) await new Promise(requestAnimationFrame);
  }, count);
}

/** Returns the colours that the user sees at these x, in the row at y = 20. */
async function colors(page: Page, ...columns: number[]): Promise<string[]> {
  await frames(page, 2);
  const picture = sharp(await page.screenshot({ scale: "css" })).removeAlpha();
  const { data, info } = await picture.raw().toBuffer({ resolveWithObject: true });
  return columns.map((x) => [0, 1, 2].map((i) => data[3 * (20 * info.width + x) + i]).join());
}

async function isAdvancing(page: Page): Promise<boolean> {
  await frames(page);
  const before = await page.evaluate(() => player.time);
  await frames(page);
  return (await page.evaluate(() => player.time)) > before;
}

describe("the npm package", () => {
  test("has types that accept right calls and refuse wrong ones", () => {
    const cwd = installedProject({
      "use.ts": `import { LuaError, play, type Player } from "lepida";
        import { loadSwarm } from "lepida/three";
        import { Scene, WebGLRenderer } from "three";
        const player: Player = await play("canvas", { text: "" }, { files: ["a"], controls: true });
        export const traceback: string = new LuaError("", "").traceback;
        new Scene().add(await loadSwarm(new WebGLRenderer(), "a.lua", { time: 1 }));
        // @ts-expect-error
        await play("canvas", "a.lua", { control: true });
        // @ts-expect-error
        await play("canvas", 1);
        // @ts-expect-error
        player.send("name").length;
        // @ts-expect-error
        await loadSwarm(new Scene(), "a.lua");`,
    });
    const flags = "--strict --noEmit --target es2022 --module nodenext".split(" ");
    execFileSync("tsc", [...flags, "use.ts"], { cwd, stdio: "inherit" });
  });

  test("is measured against the same three.js with a checkout and without one", () => {
    const read = (path: string) => JSON.parse(readFileSync(join(ROOT, path), "utf8"));
    const { esbuild, three } = read("web/package.json").devDependencies;
    assert.deepEqual(read("scripts/bench/three/package.json").dependencies, { esbuild, three });
  });

  browserTest(
    "plays from a script tag, with files from beside the script, at the canvas's pixel ratio",
    async ({ page }) => {
      installedProject({
        "scenes/square.lua": squareScript('square.material.color = require "parts.tint"'),
        "scenes/parts/tint.lua": 'return "#00ff00"',
        "tag.html": `<!doctype html><body style="margin: 0"><canvas width="80" height="40"></canvas>
          <script type="module">import { play } from "./node_modules/lepida/lepida.js";
          window.player = await play("canvas", "scenes/square.lua", { files: ["parts/tint.lua"] });
          </script>`,
      });
      await page.goto(`${SITE}/tag.html`);
      await page.waitForFunction(() => "player" in window);
      // The square is 20 pixels wide.
      assert.deepEqual(await colors(page, 27, 33, 47, 53), [BLUE, "0,255,0", "0,255,0", BLUE]);
      const sizes = () =>
        page.$eval("canvas", (c) => [c.clientWidth, c.clientHeight, c.width, c.height]);
      assert.deepEqual(await sizes(), [80, 40, 160, 80]);
      await page.evaluate(() => player.pause());
      await page.addStyleTag({ content: "canvas { width: 120px }" });
      await frames(page);
      assert.deepEqual(await sizes(), [120, 60, 240, 120]);
      assert.deepEqual(await colors(page, 42, 48), [BLUE, "0,255,0"]);
      await page.$eval("canvas", (canvas) => (canvas.height = 20));
      await page.addStyleTag({ content: "canvas { padding: 20px; box-sizing: border-box }" });
      await frames(page);
      assert.deepEqual(await sizes(), [120, 60, 160, 40]);
      await page.addStyleTag({ content: "canvas { display: none }" });
      await frames(page);
      await page.evaluate(() => player.draw());
      assert.deepEqual(await sizes(), [0, 0, 80, 20]);
    },
    { ...SMALL, deviceScaleFactor: 2 },
  );

  browserTest(
    "plays through a bundler, over the page, and starts paused for reduced motion",
    async ({ page }) => {
      const folder = installedProject({
        "app.js": `import { play } from "lepida";
          const text = ${JSON.stringify(squareScript())};
          window.player = await play("canvas", { text }, { transparent: true });`,
        "dist/index.html": `<!doctype html><body style="margin: 0; background: #0f0">${CANVAS}
          <script type="module" src="app.js"></script>`,
      });
      const outdir = join(folder, "dist");
      await build({ entryPoints: [join(folder, "app.js")], bundle: true, format: "esm", outdir });
      copyFileSync(join(folder, "node_modules/lepida/lepida.wasm"), join(outdir, "lepida.wasm"));
      await page.goto(`${SITE}/dist/`);
      await page.waitForFunction(() => "player" in window);
      assert.deepEqual(await colors(page, 10, 40), ["0,255,0", RED]);
      assert.equal(await isAdvancing(page), false);
    },
    { ...SMALL, reducedMotion: "reduce" },
  );

  browserTest(
    "pauses, seeks, waits while hidden or without a context, and closes",
    async (tab) => {
      const { page } = tab;
      tab.allow(/CONTEXT_LOST_WEBGL/);
      await openBlankPage(tab, `${CANVAS}<div style="height: 999px"></div>`);
      const moving =
        "square.position = lepida.curve { { 500, { 0, 0, 0 } }, { 501, { 1, 0, 0 } } }";
      await start(page, squareScript(moving), { autoplay: false, time: 501 });
      assert.equal(await isAdvancing(page), false);
      assert.deepEqual(await colors(page, 40, 60), [BLUE, RED]);
      await page.evaluate(() => player.seek(1));
      assert.deepEqual(await colors(page, 40, 60), [RED, BLUE]);
      await page.evaluate(() => player.play());
      assert.equal(await isAdvancing(page), true);

      await page.evaluate(() => scrollTo(0, 500));
      assert.equal(await isAdvancing(page), false);
      await page.evaluate(() => scrollTo(0, 0));
      assert.equal(await isAdvancing(page), true);

      const loss = await page.evaluateHandle(() =>
        document.querySelector("canvas")?.getContext("webgl2")?.getExtension("WEBGL_lose_context"),
      );
      await loss.evaluate((extension) => extension?.loseContext());
      assert.equal(await isAdvancing(page), false);
      const time = await page.evaluate(() => player.time);
      await loss.evaluate((extension) => extension?.restoreContext());
      await page.waitForFunction((time) => player.time > time, time);
      assert.deepEqual(await colors(page, 40, 60), [RED, BLUE]);

      const first = await page.evaluateHandle(() => player);
      await start(page, squareScript("square.position = { -1, 0, 0 }"));
      assert.deepEqual(await colors(page, 20, 40), [RED, BLUE]);
      await assert.rejects(
        first.evaluate((old) => old.seek(0)),
        /closed/,
      );
      await page.evaluate(() => [player.close(), player.close()]);
      assert.equal(await isAdvancing(page), false);
      assert.deepEqual(await colors(page, 20), ["255,255,255"]);
      assert.deepEqual(await page.evaluate(() => seen), []);
    },
    SMALL,
  );

  browserTest(
    "carries messages, the pointer and keys to the script and back, and moves the view",
    async (tab) => {
      const { page } = tab;
      await openBlankPage(tab, CANVAS);
      const script = `local input = require "lepida.input"
        page.send("loaded", (...).list)
        page.on("move", function(to) square.position = to; return { at = square.position } end)
        scene:on_step(function()
          if input.pressed "space" then page.send("space", { input.pointer() }) end
        end)`;
      const options = { controls: true, parameters: { list: [1, "é"] } };
      await start(page, squareScript(script, "live = true"), options);
      const result = await page.evaluate(() => player.send("move", [1, 0, 0]));
      assert.deepEqual(result, { at: [1, 0, 0] });
      assert.deepEqual(await colors(page, 40, 60), [BLUE, RED]);
      await page.mouse.click(20, 30);
      await page.keyboard.press("Space");
      await page.waitForFunction(() => seen.length === 2);
      assert.deepEqual(await page.evaluate(() => seen), [
        ["loaded", [1, "é"]],
        ["space", [0.25, 0.75]],
      ]);

      const drag = async (button: "left" | "right", pixels: number) => {
        await page.mouse.move(10, 20);
        await page.mouse.down({ button });
        await page.mouse.move(10 + pixels, 20, { steps: 2 });
        await page.mouse.up({ button });
      };
      await drag("left", 40); // the canvas's height, which is half a turn
      assert.deepEqual(await colors(page, 20, 60), [RED, BLUE]);
      await drag("right", 20);
      assert.deepEqual(await colors(page, 20, 40), [BLUE, RED]);
      await page.evaluate(() => player.resetView());
      assert.deepEqual(await colors(page, 40, 60), [BLUE, RED]);
    },
    SMALL,
  );

  browserTest(
    "says what went wrong, and leaves the canvas's scene playing",
    async (tab) => {
      const { page } = tab;
      tab.allow(/404.*absent\.lua/);
      await openBlankPage(tab, CANVAS);
      await start(page, squareScript('scene:at(900, function() error "late" end)'));
      const messages = await page.evaluate(async () => {
        const { play } = await import("lepida");
        const attempts = [
          ["#absent", "a.lua"],
          ["canvas", "absent.lua"],
          ["canvas", "blank.html"],
          ["canvas", "local a\nreturn a"],
          ["canvas", { text: "\nlocal a = = 1" }],
          ["canvas", { text: 'require("lepida").texture.load "wing.png"' }],
          ["canvas", { text: "" }, { control: true }],
          ["canvas", { text: "" }, { files: "wing.png" }],
          ["canvas", { text: "" }, { wasm: "blank.html" }],
          ["canvas", { text: 'dofile "../a/b.lua"' }, { files: { "../a/b.lua": { text: "?" } } }],
          ["canvas", { text: "" }, { signal: AbortSignal.abort() }],
        ];
        const errors = [];
        for (const words of attempts) errors.push(await play(...words).catch(String));
        return errors;
      });
      const expected = [
        /TypeError: .*'#absent'/,
        /absent\.lua: HTTP status 404/,
        /blank\.html: the server sent a web page/,
        /give Lua source as \{ text \}/,
        /LuaError: scene\.lua:2: unexpected symbol/,
        /LuaError: .*wing\.png.*\nList the script's files/,
        /no option 'control'/,
        /files must be a list/,
        /^Error: .*blank\.html: the server sent a web page/,
        /b\.lua:1: unexpected symbol/,
        /AbortError/,
      ];
      expected.forEach((pattern, i) => assert.match(messages[i], pattern));
      assert.equal(await isAdvancing(page), true);

      await page.evaluate(() => player.seek(899.99));
      await page.waitForFunction(() => player.paused);
      assert.match(await page.evaluate(() => seen.join("|")), /^[^|]*scene\.lua:8: late[^|]*$/);
      assert.deepEqual(await colors(page, 10, 40), [BLUE, RED]);
    },
    SMALL,
  );
});
