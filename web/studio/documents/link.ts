// A scene in a URL's fragment, which browsers do not send to the server:
//
//   #scene=1.DATA
//
// 1 is the format's version. DATA is base64url of zlib of the UTF-8 JSON of `Payload`.
import * as v from "valibot";
import { kindOf } from "../files/kinds.ts";
import {
  decodeText,
  isFileName,
  MAX_TEXT_BYTES,
  normalizeNewlines,
  type Scene,
  sceneName,
} from "./scene.ts";

export const LINK_PREFIX = "#scene=";
const VERSION = 1;
const MAX_FRAGMENT_LENGTH = 256 << 10;
const MAX_FILES = 256;

const FileName = v.pipe(v.string(), v.check(isFileName));
const Payload = v.object({
  name: v.string(),
  source: v.string(),
  /** The name and text of each Lua and GLSL file. */
  files: v.pipe(v.array(v.tuple([FileName, v.string()])), v.maxLength(MAX_FILES)),
  /** The names of the scene's other files. */
  missing: v.pipe(v.array(FileName), v.maxLength(MAX_FILES)),
});
type Payload = v.InferOutput<typeof Payload>;

const DAMAGED = "This link is damaged or incomplete. Ask for it again, and copy all of it.";
const TOO_LARGE_TO_OPEN = "This link is too large to open.";
const TOO_LARGE_TO_MAKE = "This script is too large for a link. Download it and send the file.";

/** Returns the fragment, and the names of the files that it cannot carry. */
export async function encodeLink(scene: Scene): Promise<{ fragment: string; missing: string[] }> {
  const payload: Payload = { name: scene.name, source: scene.source, files: [], missing: [] };
  for (const [name, bytes] of scene.files) {
    const text = kindOf(name) === "code" ? decodeText(bytes) : null;
    if (text === null) payload.missing.push(name);
    else payload.files.push([name, text]);
  }
  const json = new Blob([JSON.stringify(payload)]);
  if (json.size > MAX_TEXT_BYTES || scene.files.size > MAX_FILES)
    throw new Error(TOO_LARGE_TO_MAKE);
  const stream = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const data = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  const fragment = `${LINK_PREFIX}${VERSION}.${data}`;
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new Error(TOO_LARGE_TO_MAKE);
  return { fragment, missing: payload.missing };
}

/** Null if it is over the size limit. It stops there, since zlib can expand a thousandfold. */
async function inflate(data: string): Promise<string | null> {
  const binary = atob(data.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  let read = 0;
  const input = new ReadableStream<BufferSource>({
    // In small pieces, because each piece is expanded whole.
    pull(controller) {
      if (read < bytes.length) controller.enqueue(bytes.subarray(read, (read += 1024)));
      else controller.close();
    },
  });
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MAX_TEXT_BYTES) controller.terminate();
      else controller.enqueue(chunk);
    },
  });
  const output = input.pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  const text = await new Response(output).text();
  return size > MAX_TEXT_BYTES ? null : text;
}

/** Throws an error with a message for the user if the link cannot be opened. */
export async function decodeLink(fragment: string): Promise<{ scene: Scene; missing: string[] }> {
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new Error(TOO_LARGE_TO_OPEN);
  const [, version, data = ""] = /^(\d+)\.(.*)$/.exec(fragment.slice(LINK_PREFIX.length)) ?? [];
  if (Number(version) > VERSION) {
    throw new Error(
      "This link was made by a newer version of Lepida, so it cannot be opened here.",
    );
  }
  let payload: unknown;
  let json: string | null;
  try {
    json = await inflate(data);
    payload = json && JSON.parse(json);
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
  if (json === null) throw new Error(TOO_LARGE_TO_OPEN);
  if (Number(version) !== VERSION || !v.is(Payload, payload)) throw new Error(DAMAGED);
  const encoder = new TextEncoder();
  const scene: Scene = {
    name: sceneName(payload.name),
    source: normalizeNewlines(payload.source),
    files: new Map(payload.files.map(([name, text]) => [name, encoder.encode(text)])),
  };
  return { scene, missing: payload.missing };
}
