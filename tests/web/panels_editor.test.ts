import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { Log } from "../../web/studio/console/log.ts";
import { CARD, cardAt, pictureIs, scriptMatches, sharedStudio } from "./panels_helpers.ts";
import { button, editor, eventually, hasScript, writeScript } from "./studio_helpers.ts";

void describe("the editor", () => {
  const tab = sharedStudio({ viewport: { width: 720, height: 570 } });

  /** Asks for suggestions where the text has a "|". */
  async function suggest(text: string, check: (labels: string[]) => void) {
    const { page } = tab;
    const [before, after] = text.split("|");
    await writeScript(page, before + after);
    for (const _ of after) await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("Control+Space");
    await eventually(async () =>
      check(await page.locator(".cm-completionLabel").allTextContents()),
    );
  }

  void it("marks an error at its line, as text, while the last scene stays", async () => {
    const { page } = tab;
    await writeScript(page, CARD.replace("local dust", 'error("<img src=x>")\nlocal dust'));
    const message = page.locator(".code-error-message");
    await message.waitFor();
    assert.equal(await message.textContent(), "<img src=x>");
    assert.equal(await page.locator(".code-error-number").textContent(), "8");
    assert.match((await page.locator(".code-error-line").textContent()) ?? "", /^error/);
    await pictureIs(page, cardAt(2));
    await tab.screenshot("editor error");
    await page.keyboard.press("Control+z");
    await message.waitFor({ state: "detached" });
    await hasScript(page, CARD);
  });

  void it("completes an option with its help, and then its values", async () => {
    const { page } = tab;
    await suggest("local m = lepida.material { shad|", (labels) =>
      assert.equal(labels[0], "shading"),
    );
    const help = page.locator(".cm-completionInfo");
    await help.filter({ hasText: /material\.shading.*diffuse.*Default"lambert"/ }).waitFor();
    await tab.screenshot("editor completion");
    await page.getByRole("option", { name: /shading/ }).click();
    await page.getByRole("option", { name: /"pbr"/ }).click();
    await hasScript(page, 'local m = lepida.material { shading = "pbr"');
  });

  void it("offers what is valid where the cursor is", async () => {
    const cases: [text: string, offered: string, withheld: string][] = [
      ["lepida.force.|", "vortex", "camera"],
      ["local a, force = 1, lepida.force\nforce.drag { | }", "amount", "rate"],
      ["lepida.particles { rate = 1, | }", "prewarm", "rate"],
      ["lepida.particles { start = { size = 1, |} }", "lifetime", "rate"],
      ["lepida.particles { bursts = { { | } } }", "repeats", "rate"],
      ['local p = require "lepida.presets"\np.butterflies { |}', "species", "fov"],
      ["local s = scene:add(lepida.particles {})\ns:|", "emit", "seek"],
      ["local s = scene:add(lepida.particles {})\ns:emit { |", "velocity", "rate"],
      ['lepida.object { name = "a" }\nscene:find("a").material.|', "roughness", "rate"],
      ['lepida.curve { wrap = "|" }', "ping_pong", "linear"],
    ];
    for (const [text, offered, withheld] of cases) {
      await suggest(text, (labels) => {
        assert.ok(labels.includes(offered) && !labels.includes(withheld), `${text}: ${labels}`);
      });
    }
  });

  void it("shows an option's limits and default under the pointer, and on F1", async () => {
    const { page } = tab;
    await writeScript(page, "lepida.camera { fov = 50, near = 1 }");
    const help = page.locator(".cm-tooltip-hover");
    await editor(page).getByText("fov").hover();
    await help.filter({ hasText: /camera\.fov.*from 0\.01 to 179.*Default60/ }).waitFor();
    await page.mouse.move(0, 0);
    for (const _ of " = 1 }") await page.keyboard.press("ArrowLeft");
    await page.keyboard.press("F1");
    await help.filter({ hasText: /camera\.near.*Default0\.1/ }).waitFor();
  });

  void it("indents, comments and replaces, and lets the keyboard out", async () => {
    const { page } = tab;
    await writeScript(page, "f(g {");
    await page.keyboard.type("\nx = 1,\n}");
    await hasScript(page, "f(g {\n  x = 1,\n}");
    await page.keyboard.press("Control+/");
    await scriptMatches(page, /\n-- }$/);
    await page.keyboard.press("Control+f");
    await page.keyboard.type("x");
    await page.getByRole("textbox", { name: "Replace" }).pressSequentially("y");
    await button(page, "All").click();
    await page.keyboard.press("Escape");
    await scriptMatches(page, /y = 1/);
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    assert.ok(await button(page, "Find and replace").evaluate((each) => each.matches(":focus")));
  });

  void describe("and the console", () => {
    const prompt = () => tab.page.getByRole("textbox", { name: "Lua prompt" });
    const lines = (kind = "") => tab.page.locator(`.console-line${kind && `.is-${kind}`} pre`);
    const promptIs = (text: string) =>
      eventually(async () => {
        assert.equal((await prompt().locator(".cm-line").allTextContents()).join("\n"), text);
      });

    async function enter(text: string) {
      await prompt().focus();
      await tab.page.keyboard.insertText(text);
      await tab.page.keyboard.press("Enter");
    }

    void it("shows what the script prints, as text", async () => {
      await writeScript(tab.page, `print "<b>bold</b>"\n${CARD}`);
      await lines("print").getByText("<b>bold</b>").waitFor();
    });

    void it("changes the scene, and reports values, errors and help", async () => {
      await enter('scene:nodes()[1].material.color = "#0000ff"');
      await pictureIs(tab.page, [0, 0, 255]);
      await enter("6 * 7");
      await lines("result").getByText("42").waitFor();
      await enter("scene.camera.fov = 500");
      await lines("error").getByText("must be from 0.01 to 179").waitFor();
      await enter("help(lepida.force.drag)");
      await lines().getByText("amount").waitFor();
    });

    void it("continues an incomplete entry, and recalls it whole", async () => {
      await enter("for i = 1, 3 do");
      await promptIs("for i = 1, 3 do\n  ");
      await enter('print "again" end');
      await tab.page.locator(".console-line", { hasText: /^again×3$/ }).waitFor();
      await tab.page.keyboard.press("ArrowUp");
      await promptIs('for i = 1, 3 do\n  print "again" end');
      await tab.page.keyboard.press("ArrowDown");
      await tab.page.keyboard.type("scene.backg");
      await tab.page.getByRole("option", { name: "background" }).click();
      await promptIs("scene.background");
      await tab.page.keyboard.press("Enter");
    });
  });
});

void it("the console keeps its latest 300 lines, and shortens a long one", () => {
  const log = new Log();
  for (let line = 1; line <= 400; line++) log.add([{ kind: "print", text: `${line}` }]);
  log.add([{ kind: "result", text: "x".repeat(25_000) }]);
  const texts = log.lines.value.map(({ text }) => text);
  assert.deepEqual([texts.length, texts[0]], [300, "102"]);
  assert.match(texts[299], /^x{20000}\n… and 5000 more characters$/);
});
