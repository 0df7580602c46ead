// What the studio's build and the npm package's have in common.
import { build } from "esbuild";
import { copyFile, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ROOT, WASM, WEB } from "./paths.mjs";

/** @type {import("esbuild").Plugin} */
const wasmFolder = {
  name: "wasm-folder",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/build\/web\/lepida\.mjs$/ }, () => ({ path: join(WASM, "lepida.mjs") })),
};

/**
 * Empties a folder, and bundles into it with lepida.wasm and the licences. Every script is at its
 * top, so `new URL("lepida.wasm", import.meta.url)` is right in all of them.
 * @param {string} folder
 * @param {import("esbuild").BuildOptions} options
 */
export async function bundle(folder, options) {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const { metafile } = await build({
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    tsconfig: join(WEB, "tsconfig.json"),
    nodePaths: [join(WEB, "node_modules")],
    plugins: [wasmFolder],
    loader: { ".woff2": "file", ".svg": "dataurl", ".lua": "text" },
    legalComments: "none",
    logLevel: "warning",
    outdir: folder,
    ...options,
    metafile: true,
  });
  await copyFile(join(WASM, "lepida.wasm"), join(folder, "lepida.wasm"));
  await writeFile(join(folder, "licenses.txt"), await licenses(metafile));
}

/**
 * Returns the licences of Lepida, of the libraries in lepida.wasm, and of the bundled packages.
 * @param {import("esbuild").Metafile} metafile
 */
async function licenses(metafile) {
  const sections = [["Lepida", await readFile(join(ROOT, "LICENSE"), "utf8")]];
  const native = join(WASM, "licenses");
  for (const name of await readdir(native).catch(() => [])) {
    sections.push([name, await readFile(join(native, name), "utf8")]);
  }
  const packages = Object.keys(metafile.inputs).flatMap(
    (input) => input.match(/^(?!\(disabled\)).*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  for (const folder of [...new Set(packages)].toSorted()) {
    const { name, version } = JSON.parse(await readFile(join(folder, "package.json"), "utf8"));
    const file = (await readdir(folder)).find((each) => /^licen[cs]e/i.test(each));
    if (!file) {
      throw new Error(`${name} is bundled, but has no licence file`);
    }
    sections.push([`${name} ${version}`, await readFile(join(folder, file), "utf8")]);
  }
  return sections.map(([title, text]) => `======== ${title}\n\n${text.trim()}\n`).join("\n");
}
