// The messages between the engine and its worker. What came from Lua has passed schemas.ts.
import type * as protocol from "./protocol.ts";

export interface Size {
  width: number;
  height: number;
}

export interface ViewMove {
  orbit?: [number, number];
  pan?: [number, number];
  zoom?: number;
}

/** The options of the user's `lepida.camera`. */
export type Camera = Record<string, number | string | number[]>;

export interface Start extends Size {
  canvas: OffscreenCanvas;
  files: protocol.StudioFile[];
  time: number;
  timeLimit: number;
  camera?: Camera;
}

/** The state after a frame. */
export interface Report {
  playback: protocol.Playback;
  /** Only if something was drawn. */
  stats?: protocol.FrameStats;
  /** Only if they have changed. */
  nodes?: protocol.NodeInfo[];
  selection?: protocol.Selection;
  error?: protocol.ScriptError;
  camera?: Camera;
  revision: number;
  /** How far a seek has come. */
  seeking?: number;
  /** A new script has yet to reach the instant and be drawn. */
  loading: boolean;
  /** When the next frame is due. "refine": soon, at full quality, unless the user does more. */
  next: "now" | "frame" | "refine" | "none";
}

/** Requests that need no reply. Their names are those of scripts/lepida/studio.lua. */
export interface Commands {
  seek: [time: number];
  set_paused: [paused: boolean];
  set_speed: [speed: number];
  step: [direction: number];
  input: [event: protocol.InputEvent];
  resize: [width: number, height: number];
  set_view_options: [options: protocol.ViewOptions];
  move_view: [move: ViewMove];
  reset_view: [];
  select: [id: string | undefined];
  revert: [];
}

export interface Requests {
  run(source: string, isForced: boolean): protocol.RunResult;
  writeFiles(files: protocol.StudioFile[]): void;
  removeFile(name: string): void;
  useFile(name: string, source: string): protocol.FileUse;
  pick(x: number, y: number): string | undefined;
  inspect(path: protocol.Path): protocol.RecordInfo | undefined;
  preview(path: protocol.Path, value: protocol.Value): void;
  commit(path: protocol.Path, value: protocol.Value, source: string): protocol.ScriptEdit;
  evaluate(entry: string): protocol.Evaluation;
  complete(beforeCursor: string): protocol.Completion;
  savePicture(options: protocol.PictureOptions): protocol.SavedFile;
  saveVideo(options: protocol.VideoOptions): protocol.SavedFile;
  saveGltf(options: protocol.GltfOptions): protocol.SavedFile;
}

export type Command = {
  [K in keyof Commands]: { type: "command"; name: K; values: Commands[K] };
}[keyof Commands];

export type Request = {
  [K in keyof Requests]: { type: "request"; id: number; name: K; values: Parameters<Requests[K]> };
}[keyof Requests];

export type ToWorker =
  /** A worker gets one of these two first. Without `wasm`, it fetches and compiles that. */
  | ({ type: "start"; wasm?: WebAssembly.Module } & Start)
  | { type: "catalog"; wasm?: WebAssembly.Module }
  | Command
  | Request
  | { type: "cancel"; id: number }
  | { type: "ping" };

export interface Failure {
  cause: "unsupported" | "unavailable" | "lost" | "crashed";
  message: string;
}

export type FromWorker =
  | { type: "compiled"; wasm: WebAssembly.Module }
  | { type: "catalog"; catalog: protocol.Catalog }
  | { type: "report"; report: Report }
  | { type: "output"; output: protocol.Output }
  /** It is about to run a script. */
  | { type: "began"; id: number }
  | { type: "progress"; id: number; fraction: number }
  | { type: "result"; id: number; value: unknown }
  | { type: "refusal"; id: number; message: string }
  | { type: "pong" }
  | ({ type: "failure" } & Failure);

/** The script's name among its files. */
const SCRIPT = "script.lua";

/** Returns why a document cannot have a file of this name, if it cannot. */
export function checkFileName(name: string): string | undefined {
  if (name === SCRIPT) return `"${SCRIPT}" is the name of the script itself. Rename the file.`;
  const isPlain = name.split("/").every((part) => !["", ".", ".."].includes(part));
  return isPlain && !name.includes("\0") ? undefined : `"${name}" cannot be a file's name.`;
}
