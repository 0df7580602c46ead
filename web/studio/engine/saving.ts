// The worker's side of saving a picture, a video or a glTF.
import type { LuaStudio } from "./lua_studio.ts";
import type { GltfOptions, PictureOptions, SavedFile, VideoOptions } from "./protocol.ts";
import * as schemas from "./schemas.ts";

// Outside the document's folder.
const PICTURE = "/tmp/saved.png";
const MODEL = "/tmp/saved.glb";

const MAX_VIDEO_FRAMES = 36_000;

/** Reports progress, and lets the worker read its messages. Rejects once the job is cancelled. */
export type Checkpoint = (fraction: number) => Promise<void>;

export function savePicture(lua: LuaStudio, options: PictureOptions): SavedFile {
  lua.request(schemas.anything, "save_picture", options, PICTURE);
  return { blob: lua.takeFile(PICTURE, "image/png"), extension: "png", warnings: [] };
}

async function asJob(lua: LuaStudio, work: () => Promise<SavedFile>): Promise<SavedFile> {
  lua.request(schemas.anything, "start_job");
  try {
    return await work();
  } finally {
    lua.request(schemas.anything, "end_job");
  }
}

function checkRange({ start, duration, fps }: GltfOptions): void {
  if (!(start >= 0 && duration >= 0 && start + duration <= 1e9)) {
    throw new Error("The start and the duration must be 0 or more.");
  }
  if (!(fps >= 1 && fps <= 240)) throw new Error("The frame rate must be from 1 to 240.");
}

async function seek(lua: LuaStudio, time: number, wait: () => Promise<void>): Promise<void> {
  do await wait();
  while (!lua.request(schemas.flag, "job_seek", time));
}

export async function saveVideo(
  lua: LuaStudio,
  options: VideoOptions,
  checkpoint: Checkpoint,
): Promise<SavedFile> {
  checkRange(options);
  const even = (length: number): number => Math.max(2, 2 * Math.floor(length / 2));
  const size = { width: even(options.width), height: even(options.height) };
  const count = Math.max(1, Math.round(options.duration * options.fps));
  if (count > MAX_VIDEO_FRAMES) {
    throw new Error(`A video has at most ${MAX_VIDEO_FRAMES} frames, not ${count}.`);
  }
  const { encodeVideo } = await import("./video.ts");
  return asJob(lua, () =>
    encodeVideo(size, options.fps, count, async (frame) => {
      await seek(lua, options.start + frame / options.fps, () => checkpoint(frame / count));
      return lua.requestBytes(4 * size.width * size.height, "job_frame", size);
    }),
  );
}

export function saveGltf(
  lua: LuaStudio,
  options: GltfOptions,
  checkpoint: Checkpoint,
): Promise<SavedFile> {
  checkRange(options);
  return asJob(lua, async () => {
    await seek(lua, options.start, () => checkpoint(0));
    for (;;) {
      const step = lua.request(schemas.exportProgress, "job_export", options, MODEL);
      if (step.warnings) {
        const blob = lua.takeFile(MODEL, "model/gltf-binary");
        return { blob, extension: "glb", warnings: step.warnings };
      }
      await checkpoint(step.progress);
    }
  });
}
