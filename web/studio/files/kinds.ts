import { extension } from "../documents/scene.ts";

const EXTENSIONS = {
  model: ["obj", "gltf", "glb", "fbx", "stl", "ply"],
  picture: ["png", "jpg", "jpeg", "tga", "bmp", "hdr", "exr"],
  code: ["lua", "glsl", "vert", "frag"],
};

export type FileKind = keyof typeof EXTENSIONS | "other";

export function kindOf(name: string): FileKind {
  const kinds = ["model", "picture", "code"] as const;
  return kinds.find((kind) => EXTENSIONS[kind].includes(extension(name))) ?? "other";
}

/** Whether a script names the file, or requires it as a module. */
export function mentions(source: string, name: string): boolean {
  const texts = extension(name) === "lua" ? [name, name.slice(0, -4)] : [name];
  return texts.some((text) => source.includes(`"${text}"`) || source.includes(`'${text}'`));
}
