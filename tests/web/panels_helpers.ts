// What the tests of the editor, the inspector and the console share.
import assert from "node:assert/strict";
import { after, afterEach, before } from "node:test";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import sharp from "sharp";
import { openTab, type Tab } from "./harness.ts";
import { editor, eventually, fragmentOf, running } from "./studio_helpers.ts";

/** An unlit grey card that fills the picture, and a swarm behind the camera. */
export const CARD = `local lepida = require "lepida"
local scene = lepida.scene {}
scene.camera = lepida.camera { position = { 0, 0, 3 }, target = { 0, 0, 0 } }
local card = scene:add(lepida.object {
  mesh = lepida.mesh.box { size = { 9, 9, 0.1 } },
  material = lepida.material { shading = "unlit", color = "#808080", brightness = 2 },
})
local dust = scene:add(lepida.particles { position = { 0, 0, 9 }, rate = 5 })
return scene`;

/** Opens a paused studio for the tests of a `describe`. The result is filled in before they run. */
export function sharedStudio(options: BrowserContextOptions = {}): Tab {
  const tab = {} as Tab;
  before(async () => {
    Object.assign(tab, await openTab({ reducedMotion: "reduce", ...options }));
    await tab.page.goto(`/studio/${fragmentOf(CARD)}`);
    await running(tab.page);
  });
  afterEach(() => tab.check());
  after(() => tab.context.close());
  return tab;
}

export function showPanel(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name }).click();
}

/** Returns the text of a script that is short enough for the editor to draw all of it. */
export async function scriptOf(page: Page): Promise<string> {
  return (await editor(page).locator(".cm-line").allTextContents()).join("\n");
}

export function scriptMatches(page: Page, pattern: RegExp): Promise<void> {
  return eventually(async () => assert.match(await scriptOf(page), pattern));
}

export async function centerOf(target: Locator): Promise<{ x: number; y: number }> {
  await target.scrollIntoViewIfNeeded();
  const box = await target.boundingBox();
  assert.ok(box);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/** Leaves the button down. */
export async function drag(target: Locator, right: number, down: number): Promise<void> {
  const { x, y } = await centerOf(target);
  const { mouse } = target.page();
  await mouse.move(x, y);
  await mouse.down();
  await mouse.move(x + right, y + down, { steps: 3 });
}

/** Waits until the middle of the picture has these bytes of red, green and blue. */
export async function pictureIs(page: Page, expected: number[]): Promise<void> {
  const clip = { ...(await centerOf(page.locator(".picture"))), width: 2, height: 2 };
  await eventually(async () => {
    const pixel = await sharp(await page.screenshot({ clip }))
      .raw()
      .toBuffer();
    const isNear = expected.every((byte, channel) => Math.abs(pixel[channel] - byte) <= 2);
    assert.ok(isNear, `The picture is ${[...pixel]}, not ${expected}`);
  });
}

/** Returns the card's colour at a brightness, by the sRGB transfer function. */
export function cardAt(brightness: number): number[] {
  const light = brightness * ((128 / 255 + 0.055) / 1.055) ** 2.4;
  const encoded = light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
  return Array.from({ length: 3 }, () => Math.round(255 * Math.min(encoded, 1)));
}
