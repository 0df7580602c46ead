// What the page and the engine say to each other. `createEngine` in engine.ts makes an `Engine`.
// A script can influence every string that the engine returns, so show them only as text.
// Lines count from 1. Points and sizes on the picture are fractions of it, from its top left.

// ---- Documents ----

export interface StudioFile {
  /** Relative to the script, such as "wing.png" or "textures/wing.png". */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface ScriptError {
  /** Without the script's name and line. It may have several lines. */
  message: string;
  /** The line of the script, if it is known. */
  line?: number;
  /** "load": the last good scene plays on. "play": a callback or a draw failed; it is paused. */
  phase: "load" | "play";
}

/** "superseded": a later `run` or `open` took its place. */
export type RunResult = { outcome: "ok" | "superseded" } | { outcome: "error"; error: ScriptError };

export interface Output {
  kind: "print" | "warning";
  text: string;
}

export interface FileUse {
  kind: "model" | "picture" | "module" | "other";
  /** Whole lines of Lua that put the file in the scene. Empty if there is nothing to add. */
  snippet: string;
  /** Inserts the snippet before the script's last `return`. */
  edit: ScriptEdit;
}

/** Replaces `from` up to `to`. Both are UTF-16 offsets in the text before any of the changes. */
export interface TextChange {
  from: number;
  to: number;
  insert: string;
}

export interface ScriptEdit {
  /** In order, and not overlapping. */
  changes: TextChange[];
  /** The whole script after them. */
  source: string;
}

// ---- Playback ----

export type Status =
  | { state: "starting" | "ready" }
  /** A script has been running for a while: offer `stop()`. */
  | { state: "busy" }
  /** It is simulating up to an instant. `progress` is from 0 to 1. */
  | { state: "seeking"; progress: number }
  /** The worker is being replaced, and the last good scene comes back. */
  | { state: "recovering"; message: string }
  /** "unsupported": no WebGL 2 or the like. "failed": recovery gave up; `stop()` tries again. */
  | { state: "unsupported" | "failed"; message: string };

export interface Playback {
  time: number;
  playing: boolean;
  speed: number;
  /** The scene's period, if it loops. Its time still keeps increasing. */
  loop?: number;
  /** A length for the timeline: the loop, or else a round number that is past `time`. */
  duration: number;
  /** A live scene cannot go back, except to 0, which runs its script again. */
  live: boolean;
  stepRate: number;
  /** Whether the user has moved the view, so that `resetView` would do something. */
  viewMoved: boolean;
  /** Keys that the script reads through `lepida.input`. While playing, they are not shortcuts. */
  scriptKeys: string[];
}

export interface FrameStats {
  /** Frames drawn per second; 0 while paused. */
  fps: number;
  /** Milliseconds, smoothed: of a whole frame, and of its simulation. */
  frameMs: number;
  stepMs: number;
  particles: number;
  triangles: number;
  drawCalls: number;
  /** Pixels that are rendered. */
  width: number;
  height: number;
  /** Whether detail or resolution is lowered, to hold the frame rate. */
  reduced: boolean;
  memoryBytes: number;
}

export interface ViewOptions {
  wireframe?: boolean;
  levelColors?: boolean;
  /** Lowers the quality while a scene plays slowly. Default true. */
  adaptive?: boolean;
}

/** For `lepida.input`. Keys have its names, such as "a", "space", "left" and "shift". */
export type InputEvent =
  | { type: "key"; name: string; down: boolean; repeated?: boolean }
  | { type: "button"; name: "left" | "right" | "middle"; down: boolean; x: number; y: number }
  | { type: "move"; x: number; y: number }
  | { type: "leave" };

// ---- The inspector ----

export interface NodeInfo {
  /** The same after a reload, if the node is still there. The scene itself is "scene". */
  id: string;
  /** The script's variable, or else the node's name, or else its type. */
  label: string;
  /** Such as "scene", "camera", "object", "particles" or "light.sun". */
  type: string;
  /** The line that made it. */
  line?: number;
}

/** A node's id, then the names of fields and the keys of items: ["…", "forces", 2, "amount"]. */
export type Path = readonly [node: string, ...keys: (string | number)[]];

export interface Selection {
  id: string;
  /** Its bounds on the picture, as of the last frame. Absent if it has none or is out of view. */
  box?: { x: number; y: number; width: number; height: number };
}

export type Constant =
  /** It may be Infinity, where the property is `endless`. */
  | { type: "number"; value: number }
  | { type: "vector"; value: number[] }
  /** sRGB red, green, blue and alpha, from 0 to 1. */
  | { type: "color"; value: number[] };

export interface CurveKey {
  time: number;
  value: Constant;
  inSlope?: Constant;
  outSlope?: Constant;
}

export interface Curve {
  type: "curve";
  /** A gradient's values are colours. */
  gradient: boolean;
  keys: CurveKey[];
  interpolation: string;
  wrap: string;
}

export type Value =
  /** Setting it restores the default, or removes an item of a list or map. */
  | { type: "nil" }
  | { type: "boolean"; value: boolean }
  /** Also an enum's choice. */
  | { type: "string"; value: string }
  | Constant
  | Curve
  | { type: "range"; values: Value[] }
  | { type: "choice"; values: Value[]; weights?: number[]; link?: string }
  /** `inspect` its path for its rows. Setting one makes a new record of that type. */
  | { type: "record"; name: string }
  /** A list or a map. Each item's path ends in its key; set the key after the last to add one. */
  | { type: "list"; items: { key: string | number; value: Value }[] }
  /** What cannot be edited here: a texture, a function, or another node, whose id is `node`. */
  | { type: "opaque"; label: string; node?: string };

export type Kind =
  | "boolean"
  | "number"
  | "vector"
  | "color"
  | "quantity"
  | "enum"
  | "string"
  | "resource"
  | "group"
  | "list"
  | "map";

/** A row of a property table. */
export interface Property {
  name: string;
  /** A "quantity" is a number, a vector or a colour. */
  kind: Kind;
  help: string;
  /** What it accepts, in words: "number from 0, or a curve over time". */
  accepts: string;
  /** "nil" if it has none. */
  default: Value;
  /** The default as Lua. */
  defaultText?: string;
  /** Of each component; absent if there is no limit. For a list or map, `max` is its length. */
  min?: number;
  max?: number;
  /** A vector's number of components. */
  width?: number;
  choices?: string[];
  /** Present if it takes a curve: what the curve runs over. */
  axis?: "scene" | "cycle" | "age" | "speed" | "trail";
  /** A resource's family, such as "force" or "mesh". */
  family?: string;
  /** The type of a group, or of a resource's default. */
  schema?: string;
  /** The items of a list or map. */
  item?: Property;
  /** Only integers. */
  whole: boolean;
  /** A vector that also takes one number. */
  spreads: boolean;
  /** Also takes a range or a choice. */
  perParticle: boolean;
  /** Also takes Infinity. */
  endless: boolean;
  /** Also takes true and false. */
  orBoolean: boolean;
  /** Set only at creation. It can still be tuned, but each change runs the script again. */
  fixed: boolean;
}

export interface Row {
  property: Property;
  value: Value;
  /** Whether it differs from the default. */
  changed: boolean;
  /** Why it cannot be changed here, if it cannot. */
  locked?: string;
}

/** A preset's options are the row "preset" of its swarm. A generated mesh's are its rows. */
export interface RecordInfo {
  name: string;
  help: string;
  line?: number;
  rows: Row[];
}

// ---- The REPL and the editor's help ----

/** "incomplete": nothing ran, as the entry needs more lines. `text` may be empty. */
export interface Evaluation {
  outcome: "ok" | "error" | "incomplete";
  text: string;
}

export interface Completion {
  /** What all the candidates have in common after the cursor. */
  addition: string;
  /** Whole words, sorted. */
  candidates: string[];
}

export interface Member {
  name: string;
  /** "(dt: number)" for a function, and a type such as "number" for a read-only field. */
  signature: string;
  help: string;
}

export interface TypeInfo {
  /** Such as "particles", "force.drag", "start" or "particles:emit" (a method's options). */
  name: string;
  /** Such as "node", "force", "group" or "options" (the arguments of a function). */
  family: string;
  /** Whether `lepida.NAME { ... }` makes one. */
  constructible: boolean;
  /** The module that has the function in place of `lepida`, such as "lepida.presets". */
  module?: string;
  help: string;
  properties: Property[];
  members: Member[];
}

export interface Catalog {
  types: TypeInfo[];
  /** The other functions of `lepida`, such as "vec3" and "mesh.load". */
  functions: Member[];
}

// ---- Saving ----

export interface JobOptions {
  /** From 0 to 1. */
  onProgress?: (fraction: number) => void;
  /** Cancels the job, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface PictureOptions {
  width: number;
  height: number;
  transparent?: boolean;
}

export interface VideoOptions {
  /** Rounded down to even numbers. */
  width: number;
  height: number;
  fps: number;
  start: number;
  duration: number;
}

export interface GltfOptions {
  fps: number;
  start: number;
  duration: number;
}

export interface SavedFile {
  blob: Blob;
  /** A video is "mp4", or "webm" where the browser cannot encode H.264. */
  extension: "png" | "mp4" | "webm" | "glb";
  warnings: string[];
}

// ---- The engine ----

/** `on` reports each change, and `state` has the latest values. */
export interface EngineState {
  status: Status;
  /** After each frame, and whenever it changes. */
  playback: Playback;
  stats: FrameStats | undefined;
  error: ScriptError | undefined;
  nodes: NodeInfo[];
  selection: Selection | undefined;
  /** Increases when the records may have changed (a reload, the REPL, a seek): `inspect` again. */
  revision: number;
}

export interface EngineEvents extends EngineState {
  output: Output[];
}

export interface EngineOptions {
  /** The engine fills it with a canvas, follows its size, and replaces that canvas at times. */
  container: HTMLElement;
  /** The bundle of worker.ts. */
  workerUrl: string | URL;
  /** Seconds for which a script's Lua may run at a stretch. Default 8. */
  timeLimit?: number;
}

/** A promise rejects with an Error whose message is fit to show. */
export interface Engine {
  readonly state: Readonly<EngineState>;
  /** Returns a function that removes the listener. */
  on<K extends keyof EngineEvents>(name: K, listener: (value: EngineEvents[K]) => void): () => void;

  /** Opens a document in a fresh runtime, which has only these files. It plays unless `paused`. */
  open(
    source: string,
    files: readonly StudioFile[],
    start?: { time?: number; paused?: boolean },
  ): Promise<RunResult>;
  /** Runs an edited script at the same instant and view. The running scene's text is skipped. */
  run(source: string): Promise<RunResult>;
  /** Adds or replaces files, and runs the script again. */
  addFiles(files: readonly StudioFile[]): Promise<RunResult>;
  removeFile(name: string): Promise<RunResult>;
  /** Says how `source` can use a file that has been added. Rejects if the file is damaged. */
  useFile(name: string, source: string): Promise<FileUse>;
  /** Stops whatever is running, and brings back the last good scene. */
  stop(): void;
  dispose(): void;

  play(): void;
  pause(): void;
  setSpeed(speed: number): void;
  /** Call it as often as the pointer moves: only the latest time is served. */
  seek(time: number): void;
  /** Pauses, and moves by one simulation step. */
  step(direction: 1 | -1): void;

  /** A drag to the right and down, in heights of the picture. */
  orbit(right: number, down: number): void;
  pan(right: number, down: number): void;
  /** Multiplies the distance, so a factor below 1 zooms in. */
  zoom(factor: number): void;
  resetView(): void;
  setViewOptions(options: ViewOptions): void;
  input(event: InputEvent): void;

  /** Selects what is drawn at a point, or nothing. Returns its id. */
  pick(x: number, y: number): Promise<string | undefined>;
  select(id: string | undefined): void;
  /** Undefined if the path no longer leads to a record. */
  inspect(path: Path): Promise<RecordInfo | undefined>;
  /**
   * Shows a value without changing the script, as during a drag. Only the latest is served, and
   * the others resolve. Rejects if the value is not valid. Follow it with `commit` or `revert`.
   */
  preview(path: Path, value: Value): Promise<void>;
  revert(): void;
  /**
   * Writes a value into `source`, the editor's text, and runs the result. Give that to the editor.
   * Rejects, and reverts the preview, if the value is not valid or the script has an error.
   * Wait for one commit before starting the next, as that needs its text.
   */
  commit(path: Path, value: Value, source: string): Promise<ScriptEdit>;

  /** Runs an entry of the REPL. What it prints comes first, as `output`. */
  evaluate(entry: string): Promise<Evaluation>;
  complete(beforeCursor: string): Promise<Completion>;
  /** Fetched once. No script can influence it. */
  catalog(): Promise<Catalog>;

  /** These use the user's view, except the glTF, and full quality. Playback waits meanwhile. */
  savePicture(options: PictureOptions): Promise<SavedFile>;
  saveVideo(options: VideoOptions, job?: JobOptions): Promise<SavedFile>;
  saveGltf(options: GltfOptions, job?: JobOptions): Promise<SavedFile>;
}
