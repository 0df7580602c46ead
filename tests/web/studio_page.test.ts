// The studio's page with its engine, as a user works it.
import assert from "node:assert/strict";
import { after, afterEach, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import sharp from "sharp";
import { browserTest, openTab, type Tab } from "./harness.ts";
import {
  button,
  downloadBy,
  drop,
  editor,
  eventually,
  fragmentOf,
  hasScript,
  notice,
  running,
  saved,
  writeScript,
} from "./studio_helpers.ts";

/** A red cube in the middle of a black picture. It grows from 1 to 2 in the first four seconds. */
const CUBE = `local lepida = require "lepida"
local scene = lepida.scene { background = "#000000" }
scene.camera = lepida.camera { position = { 0, 0, 8 }, target = { 0, 0, 0 }, fov = 40 }
scene:add(lepida.object {
  name = "cube", mesh = lepida.mesh.box {}, scale = lepida.curve { { 0, 1 }, { 4, 2 } },
  material = lepida.material { color = "#ff0000", shading = "unlit" },
})
return scene`;
const SMALL = { viewport: { width: 640, height: 340 }, reducedMotion: "reduce" } as const;

/** The middle and size of what is pure red (0) or green (1), in heights of the picture. */
async function findColor(image: Buffer, channel = 0) {
  const { data, info } = await sharp(image)
    .removeAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let i = 0; i < data.length; i += 3) {
    if (![0, 1, 2].every((c) => (c === channel ? data[i + c] > 200 : data[i + c] < 30))) continue;
    const [x, y] = [(i / 3) % info.width, Math.floor(i / 3 / info.width)];
    [left, right] = [Math.min(left, x), Math.max(right, x + 1)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y + 1)];
  }
  const x = ((left + right) / 2 - info.width / 2) / info.height;
  return { x, width: (right - left) / info.height, height: (bottom - top) / info.height };
}

/** Waits until the picture passes a test. */
async function shows(
  page: Page,
  passes: (found: Awaited<ReturnType<typeof findColor>>) => boolean,
  channel = 0,
) {
  const clip = await boxOf(page, ".surface");
  await eventually(async () => {
    const found = await findColor(await page.screenshot({ clip }), channel);
    assert.ok(passes(found), `${passes} of ${JSON.stringify(found)}`);
  });
}

async function boxOf(page: Page, selector: string) {
  const box = await page.locator(selector).boundingBox();
  assert.ok(box, `${selector} is not shown`);
  return { ...box, middleX: box.x + box.width / 2, middleY: box.y + box.height / 2 };
}

/** The height of the cube's front, by the pinhole formula. */
const front = (size: number) => size / (2 * (8 - size / 2) * Math.tan((20 * Math.PI) / 180));
const near = (a: number, b: number) => Math.abs(a - b) < 0.015;
const atRest = (cube: { x: number; width: number }) =>
  near(cube.x, 0) && near(cube.width, front(1));

async function dragMouse(
  page: Page,
  from: [number, number],
  right: number,
  which: "left" | "right" = "left",
) {
  await page.mouse.move(...from);
  await page.mouse.down({ button: which });
  await page.mouse.move(from[0] + right, from[1], { steps: 2 });
  await page.mouse.up({ button: which });
}

async function chooseExport(page: Page, item: string, fields: Record<string, number>) {
  await button(page.getByRole("banner"), "Export").click();
  await page.getByRole("menuitem", { name: item }).click();
  for (const [label, value] of Object.entries(fields)) {
    await page.getByRole("spinbutton", { name: label }).fill(String(value));
  }
  return button(page.getByRole("dialog"), "Export");
}

describe("the studio's page", () => {
  let tab: Tab;
  let page: Page;
  const clockReads = (text: string) => page.locator(".clock").getByText(text).waitFor();

  before(async () => {
    tab = await openTab({ ...SMALL, hasTouch: true });
    page = tab.page;
    // Playwright takes a moment to start intercepting these.
    page.on("filechooser", () => {});
    await page.goto(`/studio/${fragmentOf(CUBE)}`);
    await running(page);
  });
  afterEach(() => tab.check());
  after(() => tab.context.close());

  test("starts paused for a user who prefers reduced motion", async () => {
    await button(page, "Play").waitFor();
    await clockReads("0:00.00");
    await shows(page, atRest);
  });

  test("orbits, pans and zooms by mouse", async () => {
    const { middleX, middleY, height } = await boxOf(page, ".surface");
    await dragMouse(page, [middleX, middleY], 0.2 * height, "right");
    await shows(page, (cube) => cube.x > 0.18 && cube.x < 0.23);
    await button(page, "Reset view").click();
    await dragMouse(page, [middleX, middleY], 0.15 * height);
    await shows(page, (cube) => near(cube.x, 0) && cube.width > 1.15 * front(1));
    await page.keyboard.press("v");
    await page.mouse.wheel(0, -400);
    await shows(page, (cube) => cube.height > 1.4 * front(1));
    await page.keyboard.press("v");
    await shows(page, atRest);
  });

  test("pans and zooms with two fingers", async () => {
    const { middleX: x, middleY: y } = await boxOf(page, ".surface");
    const devtools = await tab.context.newCDPSession(page);
    const fingers = (shift: number, gap: number) =>
      [-1, 1].map((side) => ({ x: x + shift + side * gap, y, id: side + 1 }));
    await devtools.send("Input.dispatchTouchEvent", {
      type: "touchStart",
      touchPoints: fingers(0, 30),
    });
    await devtools.send("Input.dispatchTouchEvent", {
      type: "touchMove",
      touchPoints: fingers(-30, 60),
    });
    await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    // Twice the gap is half the distance, 4, from the middle of the cube.
    await shows(page, (cube) => cube.x < -0.05 && near(cube.height, (front(1) * 7.5) / 3.5));
    await button(page, "Reset view").click();
  });

  test("moves the view and selects by keyboard", async () => {
    await page.locator(".surface").focus();
    for (const key of ["Shift+ArrowLeft", "Shift+ArrowLeft", "-"]) await page.keyboard.press(key);
    await shows(page, (cube) => cube.x < -0.05 && cube.height < 0.9 * front(1));
    for (const key of ["v", "Enter"]) await page.keyboard.press(key);
    await page.locator(".selection-box").getByText("cube").waitFor();
    await page.keyboard.press("Escape");
    await page.locator(".selection-box").waitFor({ state: "detached" });
  });

  test("marks what is clicked, and shows it in the inspector", async () => {
    const picture = await boxOf(page, ".surface");
    await page.mouse.click(picture.middleX, picture.middleY);
    await page.getByRole("tab", { name: "Inspector", selected: true }).waitFor();
    const mark = await boxOf(page, ".selection-box");
    assert.ok(near((mark.middleX - picture.middleX) / picture.height, 0));
    assert.ok(
      mark.height / picture.height > 0.9 * front(1) && mark.height / picture.height < 2 * front(1),
    );
    await page.mouse.click(picture.x + 20, picture.middleY);
    await page.locator(".selection-box").waitFor({ state: "detached" });
    await page.keyboard.press("1");
  });

  test("seeks, steps and plays on the timeline", async () => {
    const track = await boxOf(page, ".track");
    const duration = Number(
      await page.getByRole("slider", { name: "Time" }).getAttribute("aria-valuemax"),
    );
    await dragMouse(page, [track.x + 1, track.middleY], (track.width * 4.5) / duration);
    await shows(page, (cube) => near(cube.width, front(2)));
    for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
    await clockReads("0:02.00");
    await shows(page, (cube) => near(cube.width, front(1.5)));
    await button(page, "Step back").click();
    await clockReads("0:01.98");
    await button(page, "Speed").click();
    await page.getByRole("menuitemcheckbox", { name: "8×" }).click();
    await button(page, "Play").click();
    await shows(page, (cube) => near(cube.width, front(2)));
    await button(page, "Pause").click();
    await page.keyboard.press("0");
    await shows(page, atRest);
    await page.keyboard.press("o");
    await page
      .locator(".statistics dl > div")
      .filter({ hasText: /^Triangles12$/ })
      .waitFor();
    await page.keyboard.press("o");
  });

  test("exports a PNG, a glTF and a video, and cancels a long one", async () => {
    const size = { Width: 96, Height: 64 };
    const png = await downloadBy(page, await chooseExport(page, "Picture", size));
    assert.equal(png.name, "shared.png");
    assert.deepEqual([png.bytes.readUInt32BE(16), png.bytes.readUInt32BE(20)], [96, 64]);
    assert.ok(Math.abs((await findColor(png.bytes)).width - front(1)) < 2 / 64);

    const long = await chooseExport(page, "Video", { ...size, Duration: 600, "Frame rate": 60 });
    await long.click();
    await page.getByRole("progressbar", { name: "Export" }).waitFor();
    await button(page, "Cancel").click();
    await page.getByRole("spinbutton", { name: "Duration" }).fill("0.05");
    assert.match((await downloadBy(page, long)).name, /^shared\.(mp4|webm)$/);

    const glb = await downloadBy(page, await chooseExport(page, "3D animation", { Duration: 0.1 }));
    assert.deepEqual([glb.name, glb.bytes.toString("latin1", 0, 4)], ["shared.glb", "glTF"]);
    assert.ok(glb.bytes.includes('"cube"'));
    // These notices also go by themselves, so a click could wait for one that has gone.
    await button(page, "Dismiss").evaluateAll((all: HTMLElement[]) =>
      all.forEach((each) => each.click()),
    );
  });

  test("puts a dropped model in the scene, and takes it out again", async () => {
    await writeScript(page, CUBE.replace('name = "cube",', "visible = false,"));
    await shows(page, (cube) => !(cube.width > 0));
    await drop(page, {
      "leaf.obj": "mtllib leaf.mtl\nusemtl green\nv -50 0 0\nv 50 0 0\nv 0 90 0\nf 1 2 3\n",
      "leaf.mtl": "newmtl green\nKd 0 1 0\n",
    });
    const added = notice(page, "Added leaf.obj and leaf.mtl to the scene");
    await button(added, "Undo").waitFor();
    assert.match(await editor(page).innerText(), /model\.load\("leaf\.obj"\)/);
    await editor(page).press("Control+Home");
    await page.keyboard.insertText("-- mine\n");
    await button(added, "Undo").click();
    await hasScript(page, `-- mine\n${CUBE.replace('name = "cube",', "visible = false,")}`);
    await page.locator(".surface").press("Control+z");
    await editor(page).getByText('"leaf.obj"').waitFor();
    await page.keyboard.press("Control+Shift+z");
    await hasScript(page, `-- mine\n${CUBE.replace('name = "cube",', "visible = false,")}`);

    await drop(page, { "broken.glb": "not a model" });
    await button(page.locator(".toast.error").filter({ hasText: "broken.glb" }), "Undo").click();
  });

  test("puts a chosen picture in the scene, in a format that only the browser reads", async () => {
    const create = { width: 8, height: 8, channels: 3, background: "#00ff00" } as const;
    const buffer = await sharp({ create }).webp({ lossless: true }).toBuffer();
    const [chooser] = await Promise.all([
      page.waitForEvent("filechooser"),
      page.keyboard.press("Control+o"),
    ]);
    await chooser.setFiles({ name: "green.webp", mimeType: "image/webp", buffer });
    await button(notice(page, "Added green.png to the scene"), "Dismiss").click();
    await shows(page, (card) => card.width > 0.1, 1);
  });

  test("shows a link's names, prints and errors as text, and hides other scenes' files", async () => {
    const markup = "<img id=injected src=x>";
    const source = `print("${markup}", io.open("green.png") == nil)\nerror("${markup}")`;
    await page.goto(`/studio/${fragmentOf(source, { name: markup, missing: [markup] })}`);
    await page.locator(".error-banner").getByText(markup).waitFor();
    await page.getByText("Nothing to show yet").waitFor();
    await page.getByRole("tab", { name: "Inspector" }).click();
    await page.getByText("Nothing to tune yet").waitFor();
    assert.equal(await page.locator(".node-list li").count(), 0);
    await page.locator("#panel-console").getByText(`${markup} true`).waitFor({ state: "attached" });
    await button(notice(page, markup), "Dismiss").click();
    assert.equal(await page.locator("#injected").count(), 0);

    tab.allow(/TrustedHTML/);
    await assert.rejects(page.evaluate((html) => (document.body.innerHTML = html), markup));
    await button(page.locator(".error-banner"), "Line 2").click();
    await page.locator("#panel-code .cm-focused").waitFor();
  });

  test("stops an endless loop, and does not start it again after a reload", async () => {
    await writeScript(page, CUBE);
    await shows(page, atRest);
    // A loop inside one call of C, which the engine's time limit cannot end before Stop does.
    const endless = 'string.find(("a"):rep(9999), ".-.-.-.-b")';
    await writeScript(page, endless);
    await button(page, "Stop").click();
    await button(page, "Stop").waitFor({ state: "detached" });
    await shows(page, atRest);
    await saved(page);
    await page.reload();
    await page.getByText("This script did not finish last time").waitFor();
    await hasScript(page, endless);
    await writeScript(page, CUBE);
    await button(page, "Run it").click();
    await shows(page, atRest);
  });

  test("says that the context is lost, and draws again", async () => {
    // The engine's context is in a worker, where its next call gives it away.
    const loseContext = () => {
      WebGL2RenderingContext.prototype.bindFramebuffer = function () {
        this.getExtension("WEBGL_lose_context")?.loseContext();
      };
    };
    await Promise.allSettled(page.workers().map((worker) => worker.evaluate(loseContext)));
    tab.allow(/CONTEXT_LOST/);
    // The message may be gone again before a poll would see it.
    const messages = await page.locator(".banners").evaluateHandle((banners) => {
      const seen: string[] = [];
      const options = { subtree: true, childList: true, characterData: true };
      new MutationObserver(() => seen.push(banners.textContent)).observe(banners, options);
      return seen;
    });
    await button(page, "Step forward").click();
    await eventually(async () =>
      assert.match((await messages.jsonValue()).join(), /WebGL context/),
    );
    await page.locator(".banner").waitFor({ state: "detached" });
    await shows(page, atRest);
  });

  test("fits a phone, a tablet and a wide screen, with every control named", async () => {
    const sizes = { phone: [360, 700], tablet: [820, 1100], wide: [1800, 700] };
    await page.locator(".picture").evaluate((picture) => (picture.style.inset = "48%"));
    for (const [name, [width, height]] of Object.entries(sizes)) {
      await page.setViewportSize({ width, height });
      await page.locator(`[data-layout=${name === "wide" ? name : "stacked"}]`).waitFor();
      const controls = page.locator(
        ":is(.top-bar, .timeline, .tab-bar, .viewport) :is(button, input):visible",
      );
      const outside = await controls.evaluateAll((all) =>
        all
          .filter((control) => control.getBoundingClientRect().right > innerWidth)
          .map((control) => control.outerHTML),
      );
      assert.deepEqual(outside, [], name);
      const picture = await boxOf(page, ".surface");
      assert.ok(picture.width * picture.height > 0.3 * width * height, name);
      assert.doesNotMatch(
        await page.locator(".page").ariaSnapshot(),
        /- (button|textbox|slider|tab|switch|combobox)(:|$| \[)/m,
      );
    }
  });
});

browserTest(
  "the studio's first visit draws a scene, after less than 3 MB compressed",
  async ({ page, context, screenshot }) => {
    const bodies: Promise<Buffer>[] = [];
    context.on("response", (response) => {
      if (response.url().startsWith("http"))
        bodies.push(
          fetch(response.url()).then(async (copy) => Buffer.from(await copy.arrayBuffer())),
        );
    });
    await page.goto("/studio/");
    await running(page);
    const sizes = (await Promise.all(bodies)).map((body) => gzipSync(body).length);
    assert.ok(Math.max(...sizes) > 400_000, "the engine is counted");
    assert.ok(sizes.reduce((a, b) => a + b) < 3_000_000);
    await button(page, "Frame statistics").click();
    await page
      .locator(".statistics dl > div")
      .filter({ hasText: /^Particles620$/ })
      .waitFor();
    await screenshot("studio first visit");
  },
  SMALL,
);

browserTest(
  "the studio says that WebGL 2, storage or part of a link is missing, and still edits",
  async ({ page, context }) => {
    await context.route("**/worker.js", async (route) => {
      const response = await route.fetch();
      const body = `OffscreenCanvas.prototype.getContext = () => null;${await response.text()}`;
      await route.fulfill({ response, body });
    });
    await page.addInitScript(() => {
      for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {
          get() {
            throw new DOMException("", "SecurityError");
          },
        });
      }
    });
    await page.goto(`/studio/${fragmentOf("-- cut").slice(0, -3)}`);
    await button(notice(page, "damaged or incomplete"), "Dismiss").click();
    await page
      .locator(".cover")
      .getByText(/WebGL 2/)
      .waitFor();
    await writeScript(page, "-- still here");
    await page.getByRole("alert").filter({ hasText: "blocks this page’s storage" }).waitFor();
    const { bytes } = await downloadBy(page, button(page, "Download the script"));
    assert.equal(bytes.toString(), "-- still here");
  },
  SMALL,
);
