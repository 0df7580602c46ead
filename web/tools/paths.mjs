import { join, resolve } from "node:path";

/** The checkout. scripts/tools/web runs every tool from there. */
export const ROOT = process.cwd();
export const WEB = join(ROOT, "web");
export const BUILD = join(ROOT, "build");
/** The folder with lepida.wasm and its JavaScript. */
export const WASM = resolve(process.env.LEPIDA_WASM || "build/web");
