// Writes the studio's static files to build/studio/.
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { buildGallery } from "../studio/gallery/build.mjs";
import { bundle } from "./bundle.mjs";
import { BUILD, ROOT, WEB } from "./paths.mjs";

const source = join(WEB, "studio");
const folder = join(BUILD, "studio");

await bundle(folder, {
  entryPoints: { main: join(source, "main.tsx"), worker: join(source, "engine/worker.ts") },
});
for (const name of ["index.html", "icon.svg"]) {
  await copyFile(join(source, name), join(folder, name));
}
await buildGallery(ROOT, folder);
