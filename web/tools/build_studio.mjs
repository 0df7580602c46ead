// Writes the studio's static files to build/studio/.
import { existsSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundle } from "./bundle.mjs";
import { BUILD, ROOT, WEB } from "./paths.mjs";

const source = join(WEB, "studio");
const folder = join(BUILD, "studio");

const entries = { main: "main.tsx", worker: "engine/worker.ts" };
await bundle(folder, {
  entryPoints: Object.entries(entries)
    .map(([out, path]) => ({ out, in: join(source, path) }))
    .filter((entry) => existsSync(entry.in)),
});
for (const name of ["index.html", "icon.svg"]) {
  if (existsSync(join(source, name))) await copyFile(join(source, name), join(folder, name));
}
const gallery = join(source, "gallery/build.mjs");
if (existsSync(gallery)) {
  await (await import(pathToFileURL(gallery).href)).buildGallery(ROOT, folder);
}
