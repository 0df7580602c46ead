// The studio's worker and its client. tests/spec/studio has the tests of the Lua behind them.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, it } from "node:test";
import sharp from "sharp";
import { toScriptEdit } from "../../web/studio/engine/lua_studio.ts";
import type {} from "./engine_page.ts";
import { buildPage, openTab, type Tab } from "./harness.ts";

const BLUE = [0x20, 0x40, 0x80];

void describe("the studio's engine", { timeout: 240_000 }, () => {
  let tab: Tab;

  before(async () => {
    const entries = { main: "tests/web/engine_page.ts", worker: "web/studio/engine/worker.ts" };
    const url = await buildPage("engine", entries);
    tab = await openTab();
    await tab.page.goto(url);
  });
  afterEach(() => tab.check());
  after(() => tab.context.close());

  /** Waits until the page shows this colour, as a frame is presented after it is reported. */
  async function untilShown(color: number[]): Promise<void> {
    const clip = { x: 12, y: 12, width: 1, height: 1 };
    for (let shown: number[] = []; String(shown) !== String(color);) {
      const pixel = sharp(await tab.page.screenshot({ clip }));
      shown = [...(await pixel.removeAlpha().raw().toBuffer())];
    }
  }

  void it("shows the latest of several edits, and keeps the scene after an error", async () => {
    const seen = await tab.page.evaluate(async () => {
      const { engine, script } = probe;
      await engine.open(script("", "#000000"), [], { time: 2, paused: true });
      const edits = await Promise.all([engine.run(script("", "#ff0000")), engine.run(script(""))]);
      const broken = await engine.run(script("error '<b>no</b>'"));
      return { edits, broken, state: engine.state };
    });
    const error = { message: "<b>no</b>", line: 3, phase: "load" };
    assert.deepEqual(seen.edits, [{ outcome: "superseded" }, { outcome: "ok" }]);
    assert.deepEqual(seen.broken, { outcome: "error", error });
    assert.deepEqual([seen.state.error, seen.state.playback.time], [error, 2]);
    await untilShown(BLUE);
  });

  void it("plays, serves the last of many seeks, and follows its container's size", async () => {
    const { playback, stats } = await tab.page.evaluate(async () => {
      const { engine, container, until } = probe;
      engine.play();
      await until((state) => state.playback.time > 2);
      engine.pause();
      for (let time = 100; time > 0; time--) engine.seek(time);
      container.style.width = "80px";
      await until((state) => state.stats?.width === 80 && state.playback.time === 1);
      return engine.state;
    });
    assert.deepEqual([playback.playing, stats?.height, stats?.fps], [false, 48, 0]);
  });

  void it("picks, inspects, and writes an edit at its place in UTF-16", async () => {
    const seen = await tab.page.evaluate(async () => {
      const { engine, script, until } = probe;
      const source = script(`-- 🦋 é
        local box = scene:add(lepida.object { mesh = lepida.mesh.box {}, scale = 2 })`);
      await engine.run(source);
      const id = (await engine.pick(0.5, 0.5)) ?? "";
      await until((state) => state.selection?.box);
      const names = (await engine.inspect([id]))?.rows.map((row) => row.property.name);
      const edit = await engine.commit([id, "scale"], { type: "number", value: 3 }, source);
      const refusal = await engine
        .preview([id, "scale"], { type: "string", value: "x" })
        .catch(String);
      return { source, names, edit, refusal, node: engine.state.nodes.find((n) => n.id === id) };
    });
    const from = seen.source.indexOf("2 })");
    assert.deepEqual([seen.node?.label, seen.node?.line], ["box", 4]);
    assert.ok(seen.names?.includes("material"));
    assert.deepEqual(seen.edit.changes, [{ from, to: from + 1, insert: "3" }]);
    assert.equal(seen.edit.source, seen.source.replace("scale = 2", "scale = 3"));
    assert.match(String(seen.refusal), /scale must be/);
    assert.throws(() => toScriptEdit("ab", [{ from: 1, to: 9, insert: "" }]));
  });

  void it("saves a picture, a video and a glTF, and cancels a video", async () => {
    const seen = await tab.page.evaluate(async () => {
      const { engine, corner, until } = probe;
      const size = { width: 33, height: 32 };
      const picture = await createImageBitmap((await engine.savePicture(size)).blob);
      const range = { start: 0, duration: 0.5, fps: 10 };
      const progress: number[] = [];
      const { blob } = await engine.saveVideo(
        { ...size, ...range },
        { onProgress: (fraction) => progress.push(fraction) },
      );
      const video = Object.assign(document.createElement("video"), { muted: true });
      video.src = URL.createObjectURL(blob);
      await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
      const abort = new AbortController();
      const job = { signal: abort.signal, onProgress: () => abort.abort("enough") };
      const long = { ...size, ...range, duration: 3000 };
      const cancelled = await engine.saveVideo(long, job).catch(String);
      const gltf = await (await engine.saveGltf(range)).blob.slice(0, 4).text();
      await until((state) => state.status.state === "ready");
      return {
        picture: [picture.width, ...corner(picture)],
        video: [video.videoWidth, video.duration],
        color: corner(video),
        progress: [...new Set(progress)],
        rest: [cancelled, gltf, (await engine.evaluate("scene.time == 1")).text],
      };
    });
    assert.deepEqual(seen.picture, [33, ...BLUE]);
    assert.deepEqual(seen.video, [32, 0.5]);
    assert.ok(
      seen.color.every((value, i) => Math.abs(value - BLUE[i]) <= 4),
      String(seen.color),
    );
    assert.deepEqual(seen.progress, [0, 0.2, 0.4, 0.6, 0.8]);
    assert.deepEqual(seen.rest, ["enough", "glTF", "true"]);
  });

  void it("ends a loop of prints at its line, and bounds the output", async () => {
    const seen = await tab.page.evaluate(async () => {
      const { engine, script, output, until } = probe;
      const result = await engine.run(script("while true do pcall(print, 'again') end"));
      await until(() => output.at(-1)?.kind === "warning");
      return { result, lines: output.splice(0) };
    });
    assert.equal(seen.result.outcome === "error" && seen.result.error.line, 3);
    const dropped = Number(seen.lines.at(-1)?.text.match(/^(\d+) lines were left out/)?.[1]);
    assert.deepEqual(seen.lines[0], { kind: "print", text: "again" });
    assert.ok(dropped > 0);
  });

  void it("replaces a worker that is stuck in C, and brings back all that it had", async () => {
    const seen = await tab.page.evaluate(async () => {
      const { engine, script, until, container } = probe;
      await engine.addFiles([{ name: "kept.lua", bytes: new TextEncoder().encode("return 7") }]);
      await engine.run(script("kept = require 'kept'"));
      engine.orbit(0.1, 0);
      await until((state) => state.playback.viewMoved);
      const stuck = engine.run(script(`x = ("a"):rep(99):find(("a*"):rep(99) .. "b")`, "#ff0000"));
      await until((state) => state.status.state === "busy");
      engine.stop();
      const result = await stuck;
      await until((state) => state.status.state === "ready");
      const kept = (await engine.evaluate("kept")).text;
      return { result, kept, state: engine.state, canvases: container.children.length };
    });
    const error = { message: "The script was stopped.", phase: "load" };
    assert.deepEqual([seen.result, seen.state.error], [{ outcome: "error", error }, error]);
    const { time, viewMoved } = seen.state.playback;
    assert.deepEqual([seen.kept, time, viewMoved, seen.canvases], ["7", 1, true, 1]);
    await untilShown(BLUE);
  });

  void it("replaces a stuck worker for the next edit, even if that has an error", async () => {
    const seen = await tab.page.evaluate(async () => {
      const { engine, script, until } = probe;
      const stuck = engine.evaluate("debug.sethook() while true do end").catch(String);
      await until((state) => state.status.state === "busy");
      const result = await engine.run(script("error 'next'"));
      await until((state) => state.status.state === "ready");
      const kept = (await engine.evaluate("kept")).text;
      return [await stuck, result.outcome, engine.state.error?.message, kept];
    });
    assert.deepEqual(seen, ["Error: The script was stopped.", "error", "next", "7"]);
  });

  void it("recovers from an exit, a lack of memory, and forged replies", async () => {
    const seen = await tab.page.evaluate(async () => {
      const { engine, script, until } = probe;
      const messages = [];
      for (const lines of [
        "os.exit(1)",
        "local text = ('x'):rep(2 ^ 31 - 2)",
        "require('lepida.studio').request = function() return { playback = '<img>' } end",
      ]) {
        const result = await engine.run(script(lines));
        await until((state) => state.status.state === "ready");
        messages.push(result.outcome === "error" && result.error.message);
      }
      return { messages, kept: (await engine.evaluate("kept")).text };
    });
    assert.match(seen.messages.join("\n"), /exit.*\n.*out of memory.*\n.*has changed Lua/);
    assert.equal(seen.kept, "7");
  });

  void it("gives another document none of the files, and recovers a lost context", async () => {
    const worker = tab.page.waitForEvent("worker");
    const isSeen = await tab.page.evaluate(async () => {
      await probe.engine.open(probe.script("", "#008000"), [], { time: 3, paused: true });
      return (await probe.engine.evaluate("io.open 'kept.lua' ~= nil")).text;
    });
    assert.equal(isSeen, "false");
    // The worker's context can be reached only through its next call.
    await (
      await worker
    ).evaluate(() => {
      WebGL2RenderingContext.prototype.viewport = function (this: WebGL2RenderingContext) {
        this.getExtension("WEBGL_lose_context")?.loseContext();
      };
    });
    tab.allow(/CONTEXT_LOST/);
    const state = await tab.page.evaluate(async () => {
      const { engine, until } = probe;
      const statuses: string[] = [];
      engine.on("status", (status) => statuses.push(status.state));
      engine.resetView();
      await until(() => statuses.includes("recovering") && statuses.at(-1) === "ready");
      return engine.state;
    });
    assert.deepEqual([state.error, state.playback.time], [undefined, 3]);
    await untilShown([0, 0x80, 0]);
  });

  void it("has a catalogue that no script can change", async () => {
    const names = await tab.page.evaluate(async () => {
      await probe.engine.evaluate("package.loaded['lepida.studio.catalog'] = {}");
      return (await probe.engine.catalog()).types.map((type) => type.name);
    });
    assert.ok(names.includes("force.drag") && names.includes("presets.butterflies"));
  });
});
