// The user's scenes, in the browser's storage. These tests need no picture, so the engine's
// download never ends, and they also show that the page works without it.
import assert from "node:assert/strict";
import { describe } from "node:test";
import type { Page } from "playwright-core";
import { browserTest, type Tab } from "./harness.ts";
import {
  button,
  downloadBy,
  drop,
  editor,
  eventually,
  fragmentOf,
  hasScript,
  notice,
  saved,
  writeScript,
} from "./studio_helpers.ts";

function storageTest(name: string, body: (tab: Tab) => Promise<void>): void {
  const withoutEngine = async (tab: Tab) => {
    await tab.context.route(/lepida\.wasm|worker\.js/, () => {});
    await body(tab);
  };
  browserTest(name, withoutEngine, {
    viewport: { width: 620, height: 340 },
    reducedMotion: "reduce",
  });
}

/** Opens the gallery, and expects these of the user's own. */
async function hasScenes(page: Page, names: string[]): Promise<void> {
  await button(page, "Gallery").click();
  await page.getByRole("region", { name: "Examples" }).waitFor();
  const titles = page.getByRole("region", { name: "Your scenes" }).locator(".card-title");
  assert.deepEqual((await titles.allTextContents()).toSorted(), names);
}

function card(page: Page, title: string) {
  return page.locator(".card-button").filter({ has: page.getByText(title, { exact: true }) });
}

/** Makes the database refuse to write, as when the disk is full, until `full` is false. */
async function fillStorage(page: Page): Promise<void> {
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...rest) {
      if (Reflect.get(window, "full") === false) return put.apply(this, rest);
      throw new DOMException("", "QuotaExceededError");
    };
  });
}

describe("the studio's storage", () => {
  storageTest("keeps scenes and files through reloads, examples and links", async ({ page }) => {
    await page.goto("/studio/#example=new");
    await page.getByLabel("Name of the scene").fill("Mine");
    await writeScript(page, "-- first");
    await drop(page, { "notes.txt": "kept" });
    await notice(page, "Added notes.txt").waitFor();
    await saved(page);

    await hasScenes(page, ["Mine"]);
    await card(page, "Flag").click();
    await editor(page).getByText("A flag in the wind").waitFor();
    await page.getByRole("tab", { name: "Files" }).click();
    await button(page, "Edit flag.glsl").press("Enter");
    await page.locator(".file-header button:focus").press("Enter");
    await page.locator(".file-list button:focus").waitFor();

    await page.goto(`/studio/${fragmentOf("-- theirs", { name: "Mine", missing: ["a.png"] })}`);
    await notice(page, "This link came without a.png").waitFor();
    await page.getByText("No files yet").waitFor();
    await page.getByRole("tab", { name: "Code" }).click();
    await hasScript(page, "-- theirs");
    await page.getByLabel("Name of the scene").fill("Theirs");
    await page.reload();
    await hasScript(page, "-- theirs");

    await hasScenes(page, ["Mine", "Theirs"]);
    await card(page, "Mine").click();
    await hasScript(page, "-- first");
    await page.getByRole("tab", { name: "Files" }).click();
    await button(page, "Remove notes.txt").click();
    await button(notice(page, "Removed notes.txt"), "Undo").click();
    const file = await downloadBy(page, button(page, "Download notes.txt"));
    assert.equal(file.bytes.toString(), "kept");

    await hasScenes(page, ["Mine", "Theirs"]);
    await button(page, "Delete Mine").click();
    await button(page, "Keep it").click();
    await button(page, "Delete Mine").click();
    await button(page, "Delete").click();
    await card(page, "Mine").waitFor({ state: "detached" });
    await hasScript(page, "-- theirs");
  });

  storageTest("keeps both versions when two tabs change one scene", async ({ page, context }) => {
    await page.goto(`/studio/${fragmentOf("")}`);
    await writeScript(page, "-- start");
    await saved(page);
    const other = await context.newPage();
    await other.goto("/studio/");
    await hasScript(other, "-- start");

    await writeScript(other, "-- followed");
    await saved(other);
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await hasScript(page, "-- followed");

    await writeScript(page, "-- left");
    await saved(page);
    await writeScript(other, "-- right");
    await notice(other, "your version is now “Shared (copy)”").waitFor();
    await hasScenes(other, ["Shared", "Shared (copy)"]);
    await card(other, "Shared").click();
    await hasScript(other, "-- left");
    await hasScenes(page, ["Shared", "Shared (copy)"]);
    await card(page, "Shared (copy)").click();
    await hasScript(page, "-- right");
  });

  storageTest("says that it is full, and still loses no text", async ({ page }) => {
    await page.goto(`/studio/${fragmentOf("")}`);
    await fillStorage(page);
    await writeScript(page, "-- one");
    const warning = page.getByRole("alert").filter({ hasText: "storage is full" });
    const script = await downloadBy(page, button(warning, "Download"));
    assert.deepEqual([script.name, script.bytes.toString()], ["shared.lua", "-- one"]);

    await hasScenes(page, ["Shared"]);
    await button(page, "New scene").click();
    await hasScenes(page, ["Shared"]);
    await card(page, "Not saved").click();
    await hasScript(page, "-- one");
    await page.evaluate(() => Reflect.set(window, "full", false));
    await button(warning, "Try again").click();
    await saved(page);

    await page.evaluate(() => Reflect.set(window, "full", true));
    await writeScript(page, "-- two");
    await warning.waitFor();
    let asked = "";
    page.once("dialog", (dialog) => ((asked = dialog.type()), void dialog.accept()));
    await page.reload();
    assert.equal(asked, "beforeunload");
    await hasScript(page, "-- two");
    await saved(page);
    await hasScenes(page, ["Shared"]);
  });

  storageTest("opens a dropped script with its modules, and shares it", async ({ page }) => {
    await page.goto("/studio/#example=new");
    await drop(page, { "bad.lua": Buffer.from([0xff, 0xfe]) });
    await notice(page, "bad.lua is not UTF-8 text").waitFor();
    await drop(page, { "wings.lua": "return 2", "moth.lua": 'require "wings"\r\n', "a.bin": "1" });
    await hasScript(page, 'require "wings"\n');

    await button(page, "Share").click();
    await page.getByText("The link does not include a.bin").waitFor();
    await page.goto(await page.getByLabel("Link", { exact: true }).inputValue());
    await page.getByText("From a link").waitFor();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await hasScript(page, 'require "wings"\n');
    await page.getByRole("tab", { name: "Files" }).click();
    await eventually(async () => {
      assert.deepEqual(await page.locator(".file-text .truncate").allTextContents(), ["wings.lua"]);
    });
  });
});
