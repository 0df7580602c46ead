// Runs web/bench/storm.ts in Chromium, and prints a "name value" pair on each line. It leaves the
// last frames in build/web/bench/, as lepida.png and three.png.
// Usage: [COUNT=100000] [FRAMES=5] [FIDELITY=no] scripts/tools/web bench
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle } from "./bundle.mjs";
import { launch } from "./chromium.mjs";
import { BUILD, ROOT, WEB } from "./paths.mjs";
import { serve } from "./server.mjs";

const { COUNT = 100000, FRAMES = 5, FIDELITY } = process.env;
const settings = { count: Number(COUNT), frames: Number(FRAMES), fidelity: FIDELITY !== "no" };

const folder = join(BUILD, "web/bench");
await bundle(folder, { entryPoints: [join(WEB, "bench/storm.ts")] });
await copyFile(join(ROOT, "scripts/bench/wing.png"), join(folder, "wing.png"));
await writeFile(join(folder, "index.html"), '<!doctype html><link rel="icon" href="data:,">');

const { browser, driver } = await launch();
const server = await serve(folder);
try {
  const page = await browser.newPage();
  page.on("console", (message) => message.type() === "error" && console.error(message.text()));
  await page.goto(server.origin);
  /** @type {{ figures: Record<string, number>, pictures: Record<string, string> }} */
  const { figures, pictures } = await page.evaluate(
    `import("./storm.js").then((storm) => storm.measure(${JSON.stringify(settings)}))`,
  );
  console.log(`driver ${driver}`);
  for (const [name, value] of Object.entries(figures)) {
    console.log(`${name} ${value.toFixed(4)}`);
  }
  for (const [name, url] of Object.entries(pictures)) {
    await writeFile(join(folder, `${name}.png`), url.split(",")[1], "base64");
  }
} finally {
  server.close();
  await browser.close();
}
