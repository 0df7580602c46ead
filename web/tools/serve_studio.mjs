// Serves build/studio/ on loopback. The argument is the port.
import { join } from "node:path";
import { BUILD } from "./paths.mjs";
import { serve } from "./server.mjs";

// Browsers keep saved work by port, so another one is never chosen silently.
const port = process.argv[2] ?? "8417";
try {
  if (!/^\d+$/.test(port)) {
    throw new Error(`the port must be a number, not "${port}"`);
  }
  const { origin } = await serve(join(BUILD, "studio"), Number(port));
  console.log(`The studio is at ${origin}/ (Ctrl-C stops it)`);
} catch (error) {
  const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
  const inUse = `port ${port} is in use. Choose another with: scripts/run studio PORT`;
  console.error(`Cannot serve the studio: ${code === "EADDRINUSE" ? inUse : message}`);
  process.exitCode = 1;
}
