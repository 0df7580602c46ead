// Serves the engine's requests in the worker, in order, less those that later ones supersede.
import { Frames, nextTask } from "./frames.ts";
import { type LuaStudio, toScriptEdit } from "./lua_studio.ts";
import type { Command, FromWorker, Report, Request } from "./messages.ts";
import type { RunResult } from "./protocol.ts";
import { type Checkpoint, saveGltf, savePicture, saveVideo } from "./saving.ts";
import * as schemas from "./schemas.ts";

type Task = Command | Request;
type Names = ReadonlySet<Task["name"]>;

/** These may start a seek, and those wait for its end, as they are about the instant. */
const MAY_SEEK: Names = new Set(["run", "seek", "step", "preview", "commit", "revert", "evaluate"]);
const SAVES = ["savePicture", "saveVideo", "saveGltf"] as const;
const NEEDS_INSTANT: Names = new Set(["pick", "step", "evaluate", "useFile", ...SAVES]);
const ONLY_READS: Names = new Set(["inspect", "complete", "useFile", "writeFiles", "removeFile"]);
const MAY_BE_SLOW: Names = new Set(["run", "commit", "revert", "evaluate", "pick", ...SAVES]);

// A WebAssembly memory never shrinks, so only a new runtime gives it back.
const OUT_OF_MEMORY = /not enough memory$|out of memory/;

function supersedes(task: Task, earlier: Task): boolean {
  if (task.name === "preview" && earlier.name === "preview") {
    return JSON.stringify(task.values[0]) === JSON.stringify(earlier.values[0]);
  }
  return task.name === earlier.name && ["run", "seek", "resize"].includes(task.name);
}

export function describe(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).slice(0, 4000);
}

export class Server {
  readonly #lua: LuaStudio;
  readonly #post: (message: FromWorker) => void;
  readonly #frames = new Frames((interval) => this.#frame(interval));
  readonly #cancelled = new Set<number>();
  #queue: Task[] = [];
  #isServing = false;
  #isSaving = false;
  #isSeeking = false;
  #hasFailed = false;
  /** The run that ends when its scene has been drawn, or has failed. */
  #run: number | undefined;

  constructor(lua: LuaStudio, post: (message: FromWorker) => void) {
    this.#lua = lua;
    this.#post = post;
  }

  add(task: Task): void {
    for (const earlier of this.#queue.filter((queued) => supersedes(task, queued))) {
      this.#queue.splice(this.#queue.indexOf(earlier), 1);
      if (earlier.name === "run" && task.name === "run") task.values[1] ||= earlier.values[1];
      const value = earlier.name === "run" ? { outcome: "superseded" } : undefined;
      if (earlier.type === "request") this.#post({ type: "result", id: earlier.id, value });
    }
    this.#queue.push(task);
    void this.#serve();
  }

  cancel(id: number): void {
    this.#cancelled.add(id);
  }

  async #serve(): Promise<void> {
    if (this.#isServing) return;
    this.#isServing = true;
    await nextTask();
    while (!this.#hasFailed) {
      const next = this.#queue.findIndex(
        ({ name }) => !this.#isSeeking || !NEEDS_INSTANT.has(name),
      );
      const [task] = next < 0 ? [] : this.#queue.splice(next, 1);
      if (!task) break;
      await this.#perform(task);
      this.#isSeeking ||= MAY_SEEK.has(task.name);
      if (MAY_BE_SLOW.has(task.name)) this.#frames.interrupt();
      if (!ONLY_READS.has(task.name)) this.#frames.wake();
      // A later request may have come meanwhile, which supersedes one in the queue.
      if (MAY_SEEK.has(task.name)) await nextTask();
    }
    this.#isServing = false;
  }

  async #perform(task: Task): Promise<void> {
    try {
      if (task.type === "command") {
        this.#lua.request(schemas.anything, task.name, ...task.values);
      } else if (task.name === "run") {
        this.#endRun({ outcome: "superseded" });
        this.#post({ type: "began", id: task.id });
        this.#run = task.id;
        this.#lua.request(schemas.anything, "run", ...task.values);
      } else {
        this.#post({ type: "result", id: task.id, value: await this.#answer(task) });
      }
    } catch (error) {
      const message = describe(error);
      const isFatal = task.name === "run" || OUT_OF_MEMORY.test(message);
      if (isFatal || !this.#lua.runtime.isAlive) this.#fail(message);
      else if (task.type === "request") this.#post({ type: "refusal", id: task.id, message });
      else this.#post({ type: "output", output: { kind: "warning", text: message } });
    }
  }

  #answer(task: Exclude<Request, { name: "run" }>): unknown {
    const lua = this.#lua;
    switch (task.name) {
      case "writeFiles":
        return task.values[0].forEach(({ name, bytes }) => lua.runtime.writeFile(name, bytes));
      case "removeFile":
        return lua.runtime.removeFile(task.values[0]);
      case "useFile": {
        const use = lua.request(
          schemas.fileUse,
          "use_file",
          ...task.values,
          lua.runtime.listFiles(),
        );
        const edit = toScriptEdit(task.values[1], use.changes);
        return { kind: use.kind, snippet: use.snippet, edit };
      }
      case "pick":
        return lua.request(schemas.nodeId, "pick", ...task.values) ?? undefined;
      case "inspect":
        return lua.request(schemas.record, "inspect", ...task.values) ?? undefined;
      case "preview":
        return void lua.request(schemas.anything, "preview", ...task.values);
      case "commit":
        return toScriptEdit(task.values[2], lua.request(schemas.changes, "commit", ...task.values));
      case "evaluate":
        return lua.request(schemas.evaluation, "evaluate", ...task.values);
      case "complete":
        return lua.request(schemas.completion, "complete", ...task.values);
      case "savePicture":
        return savePicture(lua, ...task.values);
      case "saveVideo":
        return this.#save(task.id, (checkpoint) => saveVideo(lua, ...task.values, checkpoint));
      case "saveGltf":
        return this.#save(task.id, (checkpoint) => saveGltf(lua, ...task.values, checkpoint));
    }
  }

  async #save<T>(id: number, work: (checkpoint: Checkpoint) => Promise<T>): Promise<T> {
    this.#isSaving = true;
    try {
      return await work(async (fraction) => {
        this.#post({ type: "progress", id, fraction });
        await nextTask();
        if (this.#cancelled.delete(id)) throw new Error("It was cancelled.");
      });
    } finally {
      this.#isSaving = false;
      this.#isSeeking = true; // back to the instant
    }
  }

  #frame(interval?: number): Report | undefined {
    if (this.#isSaving || this.#hasFailed || this.#lua.runtime.isContextLost) return undefined;
    let report: Report;
    try {
      report = this.#lua.request(schemas.report, "frame", interval);
    } catch (error) {
      return void this.#fail(describe(error));
    }
    const { error } = report;
    if (this.#lua.runtime.isContextLost) return undefined; // the script is not to blame
    if (error && OUT_OF_MEMORY.test(error.message)) return void this.#fail(error.message);
    this.#post({ type: "report", report });
    if (error?.phase === "load") this.#endRun({ outcome: "error", error });
    else if (!report.loading) this.#endRun({ outcome: "ok" });
    this.#isSeeking = report.seeking !== undefined;
    if (this.#queue.length > 0) void this.#serve();
    return report;
  }

  #endRun(value: RunResult): void {
    if (this.#run !== undefined) this.#post({ type: "result", id: this.#run, value });
    this.#run = undefined;
  }

  #fail(cause: string): void {
    this.#hasFailed = true;
    const message = OUT_OF_MEMORY.test(cause) ? "The script ran out of memory." : cause;
    this.#post({ type: "failure", cause: "crashed", message });
  }
}
