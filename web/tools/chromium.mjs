import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

// The first is the same engine without the browser's own pages, so its tabs cost less.
const PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser"];

const FLAGS = [
  // ANGLE's gl-egl uses the system's driver. The watchdog would end a slow frame.
  "--use-gl=angle",
  "--use-angle=gl-egl",
  "--enable-gpu",
  "--ignore-gpu-blocklist",
  "--disable-gpu-watchdog",
  "--disable-domain-blocking-for-3d-apis",
  "--disable-quic",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/** Starts headless Chromium, which is $CHROMIUM or found on the PATH. It reaches only loopback. */
export async function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath =
    process.env.CHROMIUM ||
    PROGRAMS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!executablePath) {
    throw new Error("Chromium is not on the PATH. Install it, or name it in CHROMIUM.");
  }
  const browser = await chromium.launch({ executablePath, args: FLAGS });
  const page = await browser.newPage();
  const driver = await page.evaluate(() => {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl2");
    const names = gl?.getExtension("WEBGL_debug_renderer_info");
    return gl && names ? String(gl.getParameter(names.UNMASKED_RENDERER_WEBGL)) : "no WebGL 2";
  });
  await page.close();
  if (/SwiftShader|no WebGL/.test(driver)) {
    await browser.close();
    throw new Error(`Chromium does not use the system's OpenGL driver: ${driver}`);
  }
  return { browser, driver };
}
