// Encodes a video with WebCodecs. The worker loads this, and the muxer, on first use.
import {
  BufferTarget,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  VideoSample,
  VideoSampleSource,
  WebMOutputFormat,
} from "mediabunny";
import type { Size } from "./messages.ts";
import type { SavedFile } from "./protocol.ts";

// Swarms are all fine detail in motion, which the usual rates turn to blocks.
const BITS_PER_PIXEL = 0.35;
const MIN_BITRATE = 1e6;
const MAX_BITRATE = 80e6;

/** `render` gives a frame's RGBA bytes, and may throw to cancel. */
export async function encodeVideo(
  { width, height }: Size,
  fps: number,
  count: number,
  render: (frame: number) => Promise<Uint8Array>,
): Promise<SavedFile> {
  if (typeof VideoEncoder === "undefined") {
    throw new Error(
      "This browser cannot encode video here. That needs WebCodecs, and a page served over HTTPS.",
    );
  }
  const ideal = width * height * fps * BITS_PER_PIXEL;
  const bitrate = Math.round(Math.min(Math.max(ideal, MIN_BITRATE), MAX_BITRATE));
  const codec = await getFirstEncodableVideoCodec(["avc", "vp9", "vp8"], {
    width,
    height,
    bitrate,
  });
  if (!codec) throw new Error(`This browser cannot encode a video of ${width} by ${height}.`);
  const extension = codec === "avc" ? "mp4" : "webm";
  const format = codec === "avc" ? new Mp4OutputFormat() : new WebMOutputFormat();
  const output = new Output({ format, target: new BufferTarget() });
  const source = new VideoSampleSource({ codec, bitrate });
  output.addVideoTrack(source, { frameRate: fps });
  try {
    await output.start();
    for (let frame = 0; frame < count; frame++) {
      const sample = new VideoSample(await render(frame), {
        format: "RGBX",
        codedWidth: width,
        codedHeight: height,
        timestamp: frame / fps,
        duration: 1 / fps,
      });
      await source.add(sample).finally(() => sample.close());
    }
    await output.finalize();
  } catch (error) {
    await output.cancel();
    throw error;
  }
  const blob = new Blob([output.target.buffer ?? ""], { type: `video/${extension}` });
  return { blob, extension, warnings: [] };
}
