import type { Scene } from "../documents/scene.ts";

/** Long enough for the user to answer the browser's own dialog. */
const KEEP_URL_MS = 120_000;

export function download(name: string, content: BlobPart): void {
  // With no type, a dropped HTML or SVG file can never be shown as a page of this site.
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_URL_MS);
}

/** A file name after the scene, such as "evening_flight.png". */
export function fileNameFor(scene: Scene, extension: string): string {
  const words = scene.name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["scene"];
  return `${words.join("_")}.${extension}`;
}

export function downloadScript(scene: Scene): void {
  download(fileNameFor(scene, "lua"), scene.source);
}
