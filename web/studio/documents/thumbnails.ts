import { writeThumbnail } from "./database.ts";

const WIDTH = 480;
const HEIGHT = 270;

/** Stores the middle of what a canvas shows. The gallery does without it if this fails. */
export async function saveThumbnail(id: string, picture: HTMLCanvasElement): Promise<void> {
  try {
    const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
    const scale = Math.max(WIDTH / picture.width, HEIGHT / picture.height);
    const [width, height] = [picture.width * scale, picture.height * scale];
    const context = canvas.getContext("2d");
    if (!context) return;
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, (WIDTH - width) / 2, (HEIGHT - height) / 2, width, height);
    const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
    await writeThumbnail(id, await jpeg.arrayBuffer());
  } catch {
    // The canvas is empty, or the storage is full.
  }
}
