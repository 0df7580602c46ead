// Runs tests/web/*.test.ts in one process, so that they share a browser. The arguments are the
// beginnings of the files' names; with none, all run.
import { build } from "esbuild";
import { mkdir, readdir, rm, symlink } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BUILD, ROOT, WEB } from "./paths.mjs";

const folder = join(ROOT, "tests/web");
const wanted = process.argv.slice(2);
const files = (await readdir(folder))
  .filter((name) => /\.test\.(ts|mjs)$/.test(name))
  .filter((name) => wanted.length === 0 || wanted.some((start) => name.startsWith(start)));
if (files.length === 0) {
  throw new Error(`No test file begins with ${wanted.join(" or ")}`);
}

const output = join(BUILD, "web/tests");
await rm(output, { recursive: true, force: true });
await mkdir(output, { recursive: true });
await symlink(join(WEB, "node_modules"), join(output, "node_modules"));
await build({
  stdin: { contents: files.map((name) => `import "./${name}";`).join("\n"), resolveDir: folder },
  bundle: true,
  platform: "node",
  format: "esm",
  packages: "external",
  sourcemap: "inline",
  tsconfig: join(WEB, "tsconfig.json"),
  loader: { ".css": "empty", ".lua": "text" },
  logLevel: "warning",
  outfile: join(output, "all.mjs"),
});
process.setSourceMapsEnabled(true);
await import(pathToFileURL(join(output, "all.mjs")).href);
