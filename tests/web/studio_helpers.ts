// What a user does in the studio, for the tests of its page.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { deflateSync } from "node:zlib";
import type { Locator, Page } from "playwright-core";

const PATIENCE_MS = 60_000;

/** Makes a link's fragment from the format's description, without the studio's encoder. */
export function fragmentOf(source: string, rest: object = {}): string {
  const json = JSON.stringify({ name: "Shared", source, files: [], missing: [], ...rest });
  return `#scene=1.${deflateSync(json).toString("base64url")}`;
}

/** Repeats a check until it passes. */
export async function eventually(check: () => Promise<void>): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(30)) {
    if (
      await check().then(
        () => true,
        () => false,
      )
    )
      return;
  }
  await check();
}

export function button(scope: Page | Locator, name: string | RegExp): Locator {
  return scope.getByRole("button", { name, exact: true });
}

export function editor(page: Page): Locator {
  return page.locator("#panel-code .cm-content");
}

export function notice(page: Page, text: string | RegExp): Locator {
  return page.locator(".toast").filter({ hasText: text });
}

/** The editor only draws the lines near the screen, so this is for short scripts. */
export async function hasScript(page: Page, expected: string): Promise<void> {
  await eventually(async () => {
    const lines = await editor(page).locator(".cm-line").allTextContents();
    assert.equal(lines.join("\n"), expected);
  });
}

export async function writeScript(page: Page, source: string): Promise<void> {
  await editor(page).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(source);
}

export async function saved(page: Page): Promise<void> {
  await page.locator(".save-status[data-state=saved]").waitFor();
}

export async function running(page: Page): Promise<void> {
  await page.locator(".viewport[data-phase=running]").waitFor();
}

/** Drops files on the editor, which would take them itself if the page did not. */
export async function drop(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const entries = Object.entries(files).map(([name, data]) => ({
    name,
    data: [...Buffer.from(data)],
  }));
  await editor(page).evaluate((target, list) => {
    const dataTransfer = new DataTransfer();
    for (const { name, data } of list)
      dataTransfer.items.add(new File([new Uint8Array(data)], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, entries);
}

export async function downloadBy(
  page: Page,
  control: Locator,
): Promise<{ name: string; bytes: Buffer }> {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
