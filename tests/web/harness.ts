// One Chromium and one loopback server for all the browser tests. The server's root is build/, so
// the studio is at /studio/ and the npm package at /npm/.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import type { BrowserContext, BrowserContextOptions, Page } from "playwright-core";
import { bundle } from "../../web/tools/bundle.mjs";
import { launch } from "../../web/tools/chromium.mjs";
import { BUILD, ROOT } from "../../web/tools/paths.mjs";
import { serve } from "../../web/tools/server.mjs";

export { BUILD, ROOT };

const TIMEOUT_MS = 90_000;
// Chromium says this of every readPixels.
const HARMLESS = /GPU stall due to ReadPixels/;

let started: ReturnType<typeof start> | undefined;

async function start() {
  const { browser } = await launch();
  return { browser, server: await serve(BUILD) };
}

after(async () => {
  const running = await started;
  running?.server.close();
  await running?.browser.close();
});

export interface Tab {
  /** Blank at first. `page.goto("/studio/")` opens the studio. */
  page: Page;
  /** Has storage of its own, and watches any further page that is opened in it. */
  context: BrowserContext;
  origin: string;
  /** Lets the console errors and warnings that match pass. */
  allow(pattern: RegExp): void;
  /** Writes build/web/screenshots/NAME.png. */
  screenshot(name: string): Promise<Buffer>;
  /** Fails if there was a console error or warning, or a request to another origin. */
  check(): void;
}

/** Opens a tab. For several tests that share one: call `check` after each, and close `context`. */
export async function openTab(options: BrowserContextOptions = {}): Promise<Tab> {
  const { browser, server } = await (started ??= start());
  const { origin } = server;
  const viewport = { width: 960, height: 600 };
  const context = await browser.newContext({ baseURL: origin, viewport, ...options });
  context.setDefaultTimeout(TIMEOUT_MS);
  const allowed = [HARMLESS];
  const messages: string[] = [];
  const foreign: string[] = [];
  context.on("console", (message) => {
    const { url } = message.location();
    if (["error", "warning"].includes(message.type()) && url !== `${origin}/favicon.ico`) {
      messages.push(`${message.text()} (${url})`);
    }
  });
  context.on("weberror", (event) => messages.push(event.error().stack ?? String(event.error())));
  context.on("request", (request) => {
    const url = new URL(request.url());
    if (url.protocol !== "data:" && url.origin !== origin) {
      foreign.push(url.href);
    }
  });
  const page = await context.newPage();
  return {
    page,
    context,
    origin,
    allow: (pattern) => void allowed.push(pattern),
    screenshot: (name) => page.screenshot({ path: join(BUILD, `web/screenshots/${name}.png`) }),
    check() {
      const unexpected = messages.splice(0).filter((text) => !allowed.some((p) => p.test(text)));
      assert.deepEqual(unexpected, [], `The console has:\n${unexpected.join("\n")}`);
      assert.deepEqual(foreign.splice(0), []);
    },
  };
}

/** Declares a test that has a tab to itself. If it fails, its screenshot is "failed NAME". */
export function browserTest(
  name: string,
  body: (tab: Tab) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  void test(name, { timeout: 3 * TIMEOUT_MS }, async (t) => {
    const tab = await openTab(options);
    try {
      await body(tab);
    } catch (error) {
      await tab.screenshot(`failed ${name.replace(/\W+/g, " ")}`).catch(() => {});
      try {
        tab.check();
      } catch (problem) {
        t.diagnostic(String(problem));
      }
      throw error;
    } finally {
      await tab.context.close();
    }
    tab.check();
  });
}

/**
 * Bundles a script into an empty page, and returns the page's URL.
 * @param entries paths from the checkout, by the names of their outputs. The page loads "main".
 */
export async function buildPage(name: string, entries: Record<string, string>): Promise<string> {
  const folder = join(BUILD, "web/pages", name);
  await bundle(folder, { entryPoints: entries, minify: false });
  const html = `<!doctype html><title>${name}</title><script type="module" src="main.js"></script>`;
  await writeFile(join(folder, "index.html"), html);
  return `/web/pages/${name}/`;
}
