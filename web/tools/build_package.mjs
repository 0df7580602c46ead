// Writes the npm package to build/npm/, and its three.js example, bundled, to build/three-example/.
import { execFileSync } from "node:child_process";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { bundle } from "./bundle.mjs";
import { BUILD, ROOT, WEB } from "./paths.mjs";

const source = join(WEB, "package");
const folder = join(BUILD, "npm");

await bundle(folder, {
  entryPoints: { lepida: join(source, "index.ts"), three: join(source, "three.ts") },
  external: ["three"],
});
execFileSync("tsc", ["-p", source], { stdio: "inherit" });
for (const name of ["README.md", "example"]) {
  await cp(join(source, name), join(folder, name), { recursive: true });
}
const cmake = await readFile(join(ROOT, "CMakeLists.txt"), "utf8");
const version = cmake.match(/^project\(Lepida VERSION (\S+)/m)?.[1];
const { name, ...rest } = JSON.parse(await readFile(join(source, "package.json"), "utf8"));
await writeFile(join(folder, "package.json"), JSON.stringify({ name, version, ...rest }, null, 2));

const example = join(BUILD, "three-example");
await bundle(example, {
  entryPoints: [join(source, "example/main.js")],
  alias: { "lepida/three": join(folder, "three.js") },
});
await cp(join(source, "example"), example, { recursive: true, force: false });
