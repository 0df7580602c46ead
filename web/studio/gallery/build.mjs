// Writes the gallery's data: examples.json, and a small picture of each example.
import { copyFile, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";

/** These come first. The others follow in alphabetical order. */
const FEATURED = ["closeup", "storm", "meadow", "fireworks", "formation", "fireflies", "fish"];

/**
 * @param {string} folder
 * @param {string} name
 * @param {string[]} neighbors the names of the files in the folder
 */
async function readExample(folder, name, neighbors) {
  const source = await readFile(join(folder, `${name}.lua`), "utf8");
  const description = /^-- (.+?[.])(?: |$)/m.exec(source)?.[1];
  if (!description) throw new Error(`${name}.lua does not begin with a sentence about itself`);
  const used = neighbors.filter((file) => source.includes(`"${file}"`));
  const files = await Promise.all(
    used.map(async (file) => [file, await readFile(join(folder, file), "base64")]),
  );
  return { name, description, source, files };
}

/**
 * @param {string} root the checkout
 * @param {string} output the studio's folder
 */
export async function buildGallery(root, output) {
  const folder = join(root, "scripts/examples");
  const neighbors = (await readdir(folder, { withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => entry.name);
  const all = neighbors.filter((file) => file.endsWith(".lua")).map((file) => file.slice(0, -4));
  const names = [...new Set([...FEATURED, ...all.toSorted()])];

  const gallery = join(output, "gallery");
  await mkdir(gallery, { recursive: true });
  const examples = await Promise.all(names.map((name) => readExample(folder, name, neighbors)));
  const here = join(root, "web/studio/gallery");
  examples.push(await readExample(here, "welcome", []));
  await writeFile(join(gallery, "examples.json"), JSON.stringify(examples));
  await copyFile(join(here, "welcome.webp"), join(gallery, "welcome.webp"));
  await Promise.all(
    names.map((name) =>
      sharp(join(root, `docs/images/${name}.png`))
        .resize(512, 288)
        .webp({ quality: 78, effort: 2 })
        .toFile(join(gallery, `${name}.webp`)),
    ),
  );
}
