import type { Library } from "../documents/library.ts";
import blank from "./new_scene.lua";
import welcome from "./welcome.lua";

/** An entry of the examples.json that build.mjs writes. */
export interface Example {
  name: string;
  description: string;
  source: string;
  /** Each file's name, and its bytes in base64. */
  files: [string, string][];
}

export const EXAMPLE_PREFIX = "#example=";

/** These open without a download. */
const BUNDLED = new Map([
  ["welcome", { title: "Welcome", label: "Example", source: welcome }],
  ["new", { title: "Untitled", label: "New scene", source: blank }],
]);

let examples: Example[] | undefined;

export async function fetchExamples(): Promise<Example[]> {
  try {
    examples ??= (await (await fetch("gallery/examples.json")).json()) as Example[];
    return examples;
  } catch (cause) {
    throw new Error("The examples could not be downloaded. Check your connection.", { cause });
  }
}

export function exampleTitle(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

export async function openExample(
  library: Library,
  name: string,
  fragment = EXAMPLE_PREFIX + name,
) {
  const bundled = BUNDLED.get(name);
  if (bundled) {
    const { title, label, source } = bundled;
    library.openUntouched({ name: title, source, files: new Map() }, label, fragment);
    return;
  }
  const example = (await fetchExamples()).find((each) => each.name === name);
  if (!example) throw new Error(`There is no example called “${name.slice(0, 40)}”.`);
  const files = new Map(
    example.files.map(([file, base64]) => [
      file,
      Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)),
    ]),
  );
  const scene = { name: exampleTitle(name), source: example.source, files };
  library.openUntouched(scene, "Example", fragment);
}
