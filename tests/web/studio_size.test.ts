import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { browserTest, BUILD } from "./harness.ts";

const LIMIT_BYTES = 3_000_000;

browserTest("the studio fetches less than 3 MB, gzipped, for its first picture", async (tab) => {
  const paths = new Set<string>();
  tab.context.on("request", (request) => {
    const { protocol, pathname } = new URL(request.url());
    if (protocol === "http:") paths.add(pathname.replace(/\/$/, "/index.html"));
  });
  await tab.page.goto("/studio/");
  await tab.page.waitForSelector(".viewport .surface:not([inert])", { state: "attached" });
  assert.ok(paths.has("/studio/lepida.wasm"), "the worker's requests are not seen");
  const sizes = [...paths].map((path) => gzipSync(readFileSync(join(BUILD, path))).length);
  const total = sizes.reduce((sum, size) => sum + size);
  console.log(`The studio's first picture takes ${total} bytes in ${paths.size} files, gzipped.`);
  assert.ok(total < LIMIT_BYTES, `${total} bytes: ${[...paths].join(" ")}`);
});
