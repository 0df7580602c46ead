import assert from "node:assert/strict";
import { browserTest } from "./harness.ts";

browserTest("the harness notices console errors and WebGL's warnings", async (tab) => {
  const mistakes = [
    () => console.error("a mistake"),
    () => document.createElement("canvas").getContext("webgl2")?.enable(0),
  ];
  for (const mistake of mistakes) {
    await Promise.all([tab.context.waitForEvent("console"), tab.page.evaluate(mistake)]);
    assert.throws(() => tab.check(), /a mistake|INVALID_ENUM/);
  }
});
