// Serves the studio or the three.js example on loopback.
// Usage: scripts/tools/web serve [studio | three] [PORT]
import { join } from "node:path";
import { BUILD } from "./paths.mjs";
import { serve } from "./server.mjs";

// Browsers keep saved work by port, so another one is never chosen silently.
const SITES = [
  { name: "studio", title: "studio", folder: "studio", port: "8417" },
  { name: "three", title: "three.js example", folder: "three-example", port: "8418" },
];

const words = process.argv.slice(2);
const named = SITES.find((site) => site.name === words[0]);
const site = named ?? SITES[0];
const port = words.slice(named ? 1 : 0).join(" ") || site.port;
try {
  if (!/^\d+$/.test(port) || Number(port) > 65535) {
    throw new Error(`the port must be a number up to 65535, not "${port}"`);
  }
  const { origin } = await serve(join(BUILD, site.folder), Number(port));
  console.log(`The ${site.title} is at ${origin}/ (Ctrl-C stops it)`);
} catch (error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  const inUse = `port ${port} is in use. Choose another with: scripts/run ${site.name} PORT`;
  console.error(`Cannot serve the ${site.title}: ${code === "EADDRINUSE" ? inUse : message}`);
  process.exitCode = 1;
}
