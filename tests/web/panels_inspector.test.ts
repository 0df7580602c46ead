import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";
import type { Locator } from "playwright-core";
import type { Curve } from "../../web/studio/engine/protocol.ts";
import { evaluate } from "../../web/studio/inspector/curve_math.ts";
import { browserTest } from "./harness.ts";
import {
  CARD,
  cardAt,
  centerOf,
  drag,
  pictureIs,
  scriptMatches,
  scriptOf,
  sharedStudio,
  showPanel,
} from "./panels_helpers.ts";
import {
  button,
  eventually,
  fragmentOf,
  hasScript,
  running,
  writeScript,
} from "./studio_helpers.ts";

const hasFocus = (target: Locator) =>
  eventually(async () => assert.ok(await target.evaluate((each) => each.matches(":focus"))));
const hasValue = (target: Locator, value: string) =>
  eventually(async () => assert.equal(await target.inputValue(), value));

void describe("the inspector", () => {
  // The editor and the inspector are side by side, at half the resolution to save time.
  const tab = sharedStudio({ viewport: { width: 1700, height: 620 }, deviceScaleFactor: 0.5 });
  const number = (name: string) => tab.page.getByRole("spinbutton", { name, exact: true });
  const group = (name: string) => tab.page.getByRole("group", { name, exact: true });
  const select = (name: string) => tab.page.getByRole("option", { name }).click();
  const filter = (text: string) => tab.page.getByRole("searchbox").fill(text);

  async function choose(menu: string, item: string) {
    await button(tab.page, menu).click();
    await tab.page.getByRole("menu", { name: menu }).getByText(item, { exact: true }).click();
  }

  async function type(field: Locator, text: string) {
    await field.fill(text);
    await field.press("Enter");
  }

  beforeEach(async () => {
    if ((await scriptOf(tab.page)) !== CARD) {
      await writeScript(tab.page, CARD);
      await tab.page.keyboard.press("Control+Enter");
    }
    await filter("");
    await select("card");
    await hasValue(number("Brightness"), "2");
  });

  void it("shows a slider's drag at once, and writes it as one step to undo", async () => {
    const { page } = tab;
    await drag(number("Brightness"), 30, 0);
    const value = Number(await number("Brightness").inputValue());
    assert.ok(value > 2.4, `${value}`);
    await pictureIs(page, cardAt(value));
    await hasScript(page, CARD);
    await page.mouse.up();
    await hasScript(page, CARD.replace("brightness = 2", `brightness = ${value}`));
    await page.keyboard.press("Control+z");
    await hasScript(page, CARD);
    await pictureIs(page, cardAt(2));

    await drag(number("Brightness"), -30, 0);
    await pictureIs(page, cardAt(Number(await number("Brightness").inputValue())));
    await page.keyboard.press("Escape");
    await page.mouse.up();
    await pictureIs(page, cardAt(2));
    await hasValue(number("Brightness"), "2");
    await hasScript(page, CARD);
  });

  void it("picks a colour, and takes one in hex", async () => {
    const { page } = tab;
    await button(page, "Color picker").click();
    await drag(page.getByRole("slider", { name: "Color saturation" }), 200, -100);
    await page.mouse.up();
    await hasScript(page, CARD.replace("#808080", "#ff0000"));
    await page.getByRole("slider", { name: "Color hue" }).fill("120");
    await hasScript(page, CARD.replace("#808080", "#00ff00"));
    await pictureIs(page, [0, 255, 0]);
    await type(page.getByRole("textbox", { name: "Color", exact: true }), "36c");
    await hasScript(page, CARD.replace("#808080", "#3366cc"));
    await button(page, "Color picker").click();
  });

  void it("turns a constant into a curve, edits its keys, and turns it back", async () => {
    const { page } = tab;
    const key = (index: number) => button(page, new RegExp(`^Brightness key ${index}:`));
    await choose("Brightness: kind of value", "Curve");
    await scriptMatches(page, /brightness = lepida\.curve \{ \{ 0, 2 \}, \{ 5, 2 \} \}/);
    await drag(key(1), 0, 70);
    await page.mouse.up();
    const value = Number(await number("Brightness key value").inputValue());
    assert.ok(value < 1.2, `${value}`);
    await scriptMatches(page, new RegExp(`\\{ 0, ${value} \\}, \\{ 5, 2 \\}`));
    await pictureIs(page, cardAt(value));

    await page.getByRole("combobox", { name: "Brightness interpolation" }).selectOption("step");
    await button(page, "Add a key").click();
    await scriptMatches(
      page,
      new RegExp(`\\{ 2.5, ${value} \\},\\s+\\{ 5, 2 \\},\\s+interpolation = "step"`),
    );
    await key(2).press("ArrowRight");
    await scriptMatches(page, /\{ 2\.6, /);
    await key(2).press("Delete");
    await scriptMatches(page, new RegExp(`\\{ 0, ${value} \\},\\s+\\{ 5, 2 \\}`));
    await choose("Brightness: kind of value", "Constant");
    await scriptMatches(page, /brightness = 2\b/);
    await pictureIs(page, cardAt(2));
  });

  void it("draws curves as core evaluates them, in every mode", async () => {
    const { page } = tab;
    await choose("Brightness: kind of value", "Curve");
    const choices = (name: string) =>
      page.getByRole("combobox", { name }).locator("option").allTextContents();
    await eventually(async () => assert.ok((await choices("Brightness wrap")).length > 1));
    const [modes, wraps] = [
      await choices("Brightness interpolation"),
      await choices("Brightness wrap"),
    ];
    const cases = [
      ...modes.map((mode) => [mode, "clamp"]),
      ...wraps.map((wrap) => ["smooth", wrap]),
    ];
    const points = [
      [0, 1],
      [0.5, 2],
      [2, 5],
      [2.5, -1],
      [3, 0.5],
    ];
    const times = Array.from({ length: 24 }, (_, index) => 0.37 * index - 2.01);
    const list = (data: unknown) => JSON.stringify(data).replaceAll("[", "{").replaceAll("]", "}");
    await page.getByRole("textbox", { name: "Lua prompt" }).focus();
    await page.keyboard.insertText(`for number, case in ipairs ${list(cases)} do
        local all, keys = {}, ${list(points)}
        keys.interpolation, keys.wrap = case[1], case[2]
        keys[3].out_slope = case[1] == "smooth" and 4 or nil
        for _, t in ipairs ${list(times)} do all[#all + 1] = lepida.curve(keys)(t) end
        print(number, table.concat(all, " "))
      end`);
    await page.keyboard.press("Enter");
    const lines = page.locator(".console-line.is-print pre");
    await lines.nth(cases.length - 1).waitFor();
    const printed = (await lines.allTextContents()).flatMap((line) => line.split(/\s/).slice(1));
    const constant = (value: number) => ({ type: "number" as const, value });
    const keys: Curve["keys"] = points.map(([time, value]) => ({ time, value: constant(value) }));
    keys[2].outSlope = constant(4);
    for (const [interpolation, wrap] of cases) {
      for (const time of times) {
        const [drawn] = evaluate(
          { type: "curve", gradient: false, keys, interpolation, wrap },
          time,
        );
        const error = Math.abs(drawn - Number(printed.shift()));
        assert.ok(error < 1e-5, `${interpolation}, ${wrap}, at ${time}: ${error}`);
      }
    }
    await scriptMatches(page, /brightness = lepida\.curve/);
  });

  void it("shows core's message at a refused value, and changes nothing", async () => {
    await type(number("Brightness"), "-3");
    await group("Brightness").getByRole("alert").getByText("from 0 to 1000, not -3").waitFor();
    await hasValue(number("Brightness"), "2");
    await hasScript(tab.page, CARD);
  });

  void it("follows a click in the picture, puts changed options first, and filters", async () => {
    const { page } = tab;
    await select("dust");
    await hasValue(number("Rate"), "5");
    const labels = await page
      .locator(".inspector-options > .row")
      .evaluateAll((rows) => rows.map((row) => row.ariaLabel));
    assert.ok(labels.indexOf("Rate") < labels.indexOf("Name"), `${labels}`);
    await filter("start life");
    await number("Lifetime").focus();
    assert.equal(await page.locator(".inspector .row").count(), 1);
    await page.locator(".inspector-help").getByText("default 5").waitFor();
    const { x, y } = await centerOf(page.locator(".picture"));
    await page.mouse.click(x, y);
    await page.getByRole("option", { name: "card", selected: true }).waitFor();
  });

  void it("adds and removes a force, and keeps the focus and the scrolling", async () => {
    const { page } = tab;
    await select("dust");
    await choose("Add to Forces", "Drag");
    await scriptMatches(page, /lepida\.force\.drag \{\}/);
    await number("Amount").focus();
    const box = await number("Amount").boundingBox();
    await page.keyboard.press("ArrowUp");
    await scriptMatches(page, /amount = 1\.1\b/);
    await button(page, "Reset Amount").waitFor({ state: "attached" });
    await hasFocus(number("Amount"));
    assert.deepEqual(await number("Amount").boundingBox(), box);
    await button(page, "Reset Amount").press("Enter");
    await hasValue(number("Amount"), "1");
    await hasFocus(number("Amount"));
    await choose("Drag: actions", "Remove");
    await group("Drag").waitFor({ state: "detached" });
  });

  void it("writes a random range, a menu's choice and a switch", async () => {
    const { page } = tab;
    await select("dust");
    await filter("lifetime");
    await choose("Lifetime: kind of value", "Random range");
    await type(number("Lifetime to"), "8");
    await scriptMatches(page, /lifetime = lepida\.range\(2\.5, 8\)/);
    await filter("align");
    await page.getByRole("combobox", { name: "Align" }).selectOption("camera");
    await scriptMatches(page, /align = "camera"/);
    await filter("visible");
    await page.getByRole("switch", { name: "Visible" }).click();
    await scriptMatches(page, /visible = false/);
  });

  void it("does not write into a script that has changed meanwhile", async () => {
    const { page } = tab;
    await number("Brightness").fill("3");
    // The text changes in the same task, before the engine can answer.
    await number("Brightness").evaluate(async (field) => {
      field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
      await Promise.resolve().then().then();
      document.querySelector<HTMLElement>("#panel-code .cm-content")?.focus();
      document.execCommand("insertText", false, "--[[mine]]");
    });
    await group("Brightness").getByText("The script changed meanwhile").waitFor();
    const parts = (await scriptOf(page)).split("--[[mine]]");
    assert.deepEqual([parts.length, parts.join("")], [2, CARD]);
    await pictureIs(page, cardAt(2));
  });
});

browserTest(
  "on a phone, a finger drags a slider sideways and scrolls the inspector up and down",
  async ({ page, context, screenshot }) => {
    await page.goto(`/studio/${fragmentOf(CARD)}`);
    await running(page);
    await showPanel(page, "Inspector");
    await page.getByRole("combobox", { name: "Node" }).selectOption({ label: "card" });
    const slider = page.getByRole("spinbutton", { name: "Brightness" });
    const screen = await context.newCDPSession(page);
    async function swipe(right: number, down: number) {
      const { x, y } = await centerOf(slider);
      for (const part of [0, 0.5, 1]) {
        const touchPoints = [{ x: x + part * right, y: y + part * down }];
        await screen.send("Input.dispatchTouchEvent", {
          type: part ? "touchMove" : "touchStart",
          touchPoints,
        });
      }
      await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await swipe(40, 0);
    await button(page, "Reset Brightness").waitFor();
    const value = await slider.inputValue();
    await screenshot("inspector on a phone");
    const { y } = await centerOf(slider);
    await swipe(4, 60);
    await eventually(async () => assert.ok(((await slider.boundingBox())?.y ?? 0) > y));
    await showPanel(page, "Code");
    await hasScript(page, CARD.replace("brightness = 2", `brightness = ${value}`));
  },
  {
    viewport: { width: 390, height: 800 },
    hasTouch: true,
    isMobile: true,
    reducedMotion: "reduce",
  },
);
