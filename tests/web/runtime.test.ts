import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { BUILD, buildPage, openTab, ROOT, type Tab } from "./harness.ts";

/** Runs Lua in a new runtime that has these files of the checkout. */
async function runWith(tab: Tab, paths: string[], source: string) {
  const files = await Promise.all(
    paths.map(async (path) => [path, [...(await readFile(join(ROOT, path)))]] as const),
  );
  return tab.page.evaluate(
    async ([given, text]): Promise<unknown> => {
      const runtime = await runtimePage.start();
      for (const [path, bytes] of given) runtime.writeFile(path, Uint8Array.from(bytes));
      const result = runtime.run(text);
      runtime.close();
      return result;
    },
    [files, source] as const,
  );
}

const RESULTS = "tests/web/native/results.lua";

const SQUARE = `
  local lepida = require "lepida"
  scene = lepida.scene { background = "#0000ff", camera = lepida.camera {
    position = { 0, 3, 1 }, target = { 0, 0, 0 },
  } }
  square = scene:add(lepida.object {
    mesh = lepida.mesh.plane { size = 2, segments = 1 },
    material = lepida.material { shading = "unlit", color = "#ff0000" },
  })
  renderer = lepida.renderer { window = true, width = 32, height = 16 }`;
const FRAME = "scene:step(0.02) renderer:draw(scene) renderer:swap()";
const RED = [255, 0, 0, 255];

void describe("the runtime", () => {
  let tab: Tab;
  before(async () => {
    tab = await openTab();
    await tab.page.goto(await buildPage("runtime", { main: "tests/web/runtime_page.ts" }));
  });
  afterEach(() => tab.check());
  after(() => tab.context.close());

  void test("has the native build's hashes, and restores its saves", async () => {
    const paths = [
      RESULTS,
      "tests/hashes.lua",
      "tests/saves/version_1.lua",
      "tests/saves/version_1.save",
    ];
    const hashes = await runWith(tab, paths, `return dofile("${RESULTS}").hashes()`);
    assert.equal(hashes, await readFile(join(ROOT, "tests/web/native/hashes.txt"), "utf8"));
  });

  for (const name of ["storm", "sparks"]) {
    void test(`draws the ${name} as the native build does on OpenGL ES`, async () => {
      const paths = [RESULTS, `tests/web/native/${name}.png`];
      const decibels = await runWith(
        tab,
        paths,
        `return dofile("${RESULTS}").similarity "${name}"`,
      );
      assert.ok(Number(decibels) > 45, `${decibels} dB`);
    });
  }

  void test("passes values, bytes, files and printed lines", async () => {
    const seen = await tab.page.evaluate(async (): Promise<unknown> => {
      const lines: string[] = [];
      const onPrint = (line: string) => lines.push(line);
      const runtime = await runtimePage.start({
        onPrint,
        onWarning: (line) => onPrint(`! ${line}`),
      });
      runtime.writeFile("a/echo.lua", "return { same = function(...) return ... end }");
      runtime.run(
        `print("é", 1) io.stderr:write "warned\\n" assert(io.open("b", "w")):write "\\0":close()`,
      );
      const listed = runtime.listFiles();
      const value = { list: [1.5, "蝶", true, Infinity], empty: [], absent: null };
      const same = runtime.call("a.echo", "same", value);
      runtime.removeFile("a");
      return {
        same,
        bytes: [...runtime.callBytes("a.echo", "same", Uint8Array.of(0, 255))],
        types: runtime.run("return { select('#', ...), math.type(...) }", 2, null),
        files: [listed, runtime.listFiles(), [...runtime.readFile("b")]],
        lines,
      };
    });
    assert.deepEqual(seen, {
      same: { list: [1.5, "蝶", true, Infinity], empty: [] },
      bytes: [0, 255],
      types: [2, "integer"],
      files: [["a/echo.lua", "b"], ["b"], [0]],
      lines: ["é\t1", "! warned"],
    });
  });

  void test("survives a script's errors, and says what a browser cannot do", async () => {
    const cases: [string, RegExp][] = [
      ["error 'no'", /^LuaError: chunk:1: no$/],
      ["x =", /^LuaError: chunk:1: unexpected symbol/],
      ["return print", /cannot be given a function/],
      ["local t = {} t[1] = t return t", /contains itself/],
      ["os.exit(0)", /os.exit is not available in a browser/],
      ["os.execute 'ls'", /os.execute is not available/],
      ["assert(io.open '/dev/tty')", /Permission denied/],
      ["local function f() return 1 + f() end f()", /^LuaError.*stack overflow/],
      ["local function f() ('a'):gsub('.', f) end f()", /^LuaError.*stack overflow/],
      ["local s = ('x'):rep(2^11):rep(2^20 - 1)", /^LuaError: not enough memory/],
      ["require 'lepida'.renderer { window = true }", /no canvas/],
      ["require 'lepida'.renderer { context = 'host' }", /needs a GL context/],
      ["require 'lepida'.model.load 'a.fbx'", /FBX cannot be read in a browser.*glTF/],
      ["require 'lepida'.texture.load 'a.exr'", /OpenEXR cannot be read in a browser.*\.hdr/],
    ];
    const fbx = await readFile(join(ROOT, "tests/spec/os/triangle.fbx"));
    const exr = await readFile(join(ROOT, "tests/images/zip_half.exr"));
    const errors = await tab.page.evaluate(
      async ({ sources, files }) => {
        const runtime = await runtimePage.start();
        for (const [path, bytes] of Object.entries(files))
          runtime.writeFile(path, Uint8Array.from(bytes));
        const failures = sources.map((source) => runtimePage.failure(() => runtime.run(source)));
        runtime.close();
        return [...failures, runtimePage.failure(() => runtime.run(""))];
      },
      { sources: cases.map(([source]) => source), files: { "a.fbx": [...fbx], "a.exr": [...exr] } },
    );
    for (const [i, [, pattern]] of cases.entries()) assert.match(errors[i] ?? "", pattern);
    assert.equal(errors.at(-1), "RuntimeDeadError: the runtime is closed");
  });

  void test("reports that it has died when something unwinds through Lua", async () => {
    const seen = await tab.page.evaluate(
      async ([square, frame]) => {
        const surface = new OffscreenCanvas(1, 1);
        const runtime = await runtimePage.start({ surface });
        runtime.run(square);
        (surface.getContext("webgl2") as WebGL2RenderingContext).clear = () => {
          throw new RangeError("out of stack");
        };
        const failures = [frame, ""].map((text) => runtimePage.failure(() => runtime.run(text)));
        return [...failures, runtime.isAlive];
      },
      [SQUARE, FRAME] as const,
    );
    const message = "RuntimeDeadError: the runtime has crashed: out of stack";
    assert.deepEqual(seen, [message, message, false]);
  });

  void test("shows frames on its canvas, before and after the context is lost", async () => {
    tab.allow(/CONTEXT_LOST_WEBGL/);
    const seen = await tab.page.evaluate(
      async ([square, frame]) => {
        const surface = new OffscreenCanvas(1, 1);
        let notify: (() => void) | undefined;
        const told = () => new Promise<void>((resolve) => (notify = resolve));
        const onChange = () => void setTimeout(() => notify?.());
        const runtime = await runtimePage.start({
          surface,
          onContextLost: onChange,
          onContextRestored: onChange,
        });
        const extension = surface.getContext("webgl2")?.getExtension("WEBGL_lose_context");
        runtime.run(`${square} ${frame}`);
        const first = [surface.width, surface.height, runtimePage.pixel(surface)];
        extension?.loseContext();
        await told();
        const lost = [runtime.isContextLost, runtimePage.failure(() => runtime.run(frame))];
        extension?.restoreContext();
        await told();
        runtime.run(frame);
        const restored = runtimePage.pixel(surface);
        const corner = runtime.run(
          "local v = renderer:vertices(scene, square)[1] return math.abs(v.x)",
        );
        return { first, lost, restored, corner: Number(corner) };
      },
      [SQUARE, FRAME] as const,
    );
    assert.deepEqual(seen, {
      first: [32, 16, RED],
      lost: [true, "LuaError: chunk:1: the browser has taken the WebGL context away"],
      restored: RED,
      corner: 1,
    });
  });

  void test("on a GPU, asks nothing of WebGL in a steady frame, and leaves no objects", async () => {
    const seen = await tab.page.evaluate(async (frame) => {
      const surface = new OffscreenCanvas(1, 1);
      const runtime = await runtimePage.start({ surface });
      const gl = surface.getContext("webgl2") as WebGL2RenderingContext;
      const counts = runtimePage.countCalls(gl);
      const get = gl.getParameter;
      gl.getParameter = (name): unknown => (name === gl.RENDERER ? "Radeon" : get(name));
      runtime.run(`
        local lepida = require "lepida"
        scene = require("lepida.bench.storm").build(2000, lepida.texture.glow { size = 16 })
        renderer = lepida.renderer { window = true, width = 64, height = 36, samples = 1 }
        for _ = 1, 3 do ${frame} end`);
      const earlier = new Map(counts);
      runtime.run(frame);
      const called = [...counts].filter(([name, count]) => count !== earlier.get(name));
      const paths = runtime.run(`
        local paths = {}
        for _, level in ipairs(renderer:stats().levels) do paths[level.cpu and "cpu" or "gl"] = true end
        renderer:close()
        return paths`);
      const left = ["Buffer", "Texture", "Framebuffer", "Program", "VertexArray"].filter(
        (kind) => counts.get(`create${kind}`) !== counts.get(`delete${kind}`),
      );
      const waits = /^(get|read|check|finish|create|is(?!ContextLost))/;
      const queries = called.map(([name]) => name).filter((name) => waits.test(name));
      return { paths: paths as unknown, queries, left };
    }, FRAME);
    assert.deepEqual(seen, { paths: { gl: true }, queries: [], left: [] });
  });

  void test("is under 1.5 MB compressed, and has no eval or network code to call", async () => {
    const folder = join(BUILD, "web/pages/runtime");
    const wasm = await readFile(join(folder, "lepida.wasm"));
    const script = await readFile(join(folder, "main.js"), "utf8");
    const size = gzipSync(wasm).length + gzipSync(script).length;
    assert.ok(size < 1_500_000, `${size} bytes`);
    assert.doesNotMatch(script, /\beval\(|new Function\(/);
    const imports = WebAssembly.Module.imports(await WebAssembly.compile(wasm)).map(
      ({ name }) => name,
    );
    assert.ok(imports.includes("fd_write"), "the imports have lost their names");
    const reaching = /script|asm_const|emval|fetch|wget|socket|connect|idb|dlopen|^system$/i;
    assert.deepEqual(
      imports.filter((name) => reaching.test(name.replace("emscripten", ""))),
      [],
    );
  });
});
