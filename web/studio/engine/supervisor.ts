// Keeps a worker running for the open document. When one is stuck or has failed, it starts another,
// with the same files, instant and view, and brings back the last good script.
import { Canvases } from "./canvases.ts";
import { Connection, type Notice } from "./connection.ts";
import type { Camera, Failure, Report } from "./messages.ts";
import type * as protocol from "./protocol.ts";
import { FIRST_PLAYBACK, type State } from "./state.ts";

const TIME_LIMIT = 8;
// A stuck worker is replaced if an edit has waited this long, and thrice the last load's time.
const MIN_PATIENCE_MS = 4000;
const MAX_FAILURES = 4;
const FAILURE_WINDOW_MS = 30_000;

const STOPPED = "The script was stopped.";
const NO_CANVAS = "This browser cannot draw in the background, as it has no OffscreenCanvas.";

interface Run {
  source: string;
  /** It brings back the last good script. */
  isRestore: boolean;
  began?: number;
  resolve(result: protocol.RunResult): void;
}

interface Document {
  files: Map<string, Uint8Array>;
  /** The latest text that it was asked to run. */
  source: string;
  lastGood?: string;
  loadMs: number;
  camera?: Camera;
  /** Shown until the next run, as the worker that is running now never saw it. */
  error?: protocol.ScriptError;
}

export class Supervisor {
  document: Document = { files: new Map(), source: "", loadMs: 0 };
  viewOptions: protocol.ViewOptions = {};
  connection: Connection | undefined;
  readonly #options: protocol.EngineOptions;
  readonly #state: State;
  readonly #canvases: Canvases;
  #wasm: WebAssembly.Module | undefined;
  #run: Run | undefined;
  #hasScene = false;
  #hasBegun = false;
  #revision = -1;
  #failures: number[] = [];
  /** The status, apart from "busy". */
  #status: protocol.Status = { state: "starting" };

  constructor(options: protocol.EngineOptions, state: State) {
    this.#options = options;
    this.#state = state;
    this.#canvases = new Canvases(options.container, ({ width, height }) =>
      this.connection?.command("resize", width, height),
    );
  }

  get wasm(): WebAssembly.Module | undefined {
    return this.#wasm;
  }

  open(files: Document["files"], source: string, time: number, playing: boolean): void {
    this.#endRun({ outcome: "superseded" });
    this.connection?.close("Another document was opened.");
    this.document = { files, source, loadMs: 0 };
    this.#failures = [];
    const playback = { ...FIRST_PLAYBACK, time, playing };
    this.#state.update({
      playback,
      nodes: [],
      stats: undefined,
      error: undefined,
      selection: undefined,
    });
    this.#start({ state: "starting" });
    this.#canvases.removeOld();
  }

  run(source: string, isForced: boolean): Promise<protocol.RunResult> {
    this.document.source = source;
    this.document.error = undefined;
    this.#endRun({ outcome: "superseded" });
    return new Promise((resolve) => this.#send({ source, isRestore: false, resolve }, isForced));
  }

  stop(): void {
    this.#failures = [];
    const hasFailed = this.connection?.isClosed;
    this.#recover(hasFailed ? "Starting again." : STOPPED, !hasFailed);
    if (hasFailed && !this.document.lastGood) void this.run(this.document.source, true);
  }

  dispose(): void {
    this.#endRun({ outcome: "superseded" });
    this.connection?.close("The studio was closed.");
    this.#canvases.dispose();
  }

  #setStatus(status: protocol.Status): void {
    this.#status = status;
    this.#state.update({ status });
  }

  #start(status: protocol.Status): void {
    if (!Canvases.isSupported) return this.#setStatus({ state: "unsupported", message: NO_CANVAS });
    const { playback, selection } = this.#state.values;
    this.#hasScene = this.#hasBegun = false;
    this.#revision = -1;
    this.connection = new Connection(
      this.#options.workerUrl,
      { onNotice: (notice) => this.#onNotice(notice), onSilence: (ms) => this.#onSilence(ms) },
      {
        type: "start",
        wasm: this.#wasm,
        canvas: this.#canvases.add(),
        ...this.#canvases.measure(),
        files: [...this.document.files].map(([name, bytes]) => ({ name, bytes })),
        time: playback.time,
        timeLimit: this.#options.timeLimit ?? TIME_LIMIT,
        camera: this.document.camera,
      },
    );
    this.connection.command("set_paused", !playback.playing);
    this.connection.command("set_speed", playback.speed);
    this.connection.command("set_view_options", this.viewOptions);
    this.connection.command("select", selection?.id);
    this.#setStatus(status);
  }

  #send(run: Run, isForced: boolean): void {
    const { connection, document } = this;
    if (!connection || connection.isClosed) {
      const message = "message" in this.#status ? this.#status.message : "No document is open.";
      return run.resolve({ outcome: "error", error: { message, phase: "load" } });
    }
    this.#run = run;
    const onBegin = (): void => {
      run.began = performance.now();
      this.#hasBegun = true;
    };
    const finish = (result: protocol.RunResult): void => {
      if (result.outcome === "ok") {
        this.#hasScene = true;
        document.lastGood = run.source;
        document.loadMs = Math.max(document.loadMs, performance.now() - (run.began ?? 0));
      }
      if (this.#run !== run) return;
      this.#endRun(result);
      if (result.outcome === "error" && !this.#hasScene && !run.isRestore && document.lastGood) {
        document.error = result.error;
        return this.#restore();
      }
      this.#canvases.removeOld();
      if (this.#status.state !== "seeking") this.#setStatus({ state: "ready" });
    };
    // It is rejected only when the connection closes, and whoever closes that deals with the run.
    connection.request("run", [run.source, isForced], { onBegin }).then(finish, () => {});
  }

  #endRun(result: protocol.RunResult): void {
    this.#run?.resolve(result);
    this.#run = undefined;
  }

  #restore(): void {
    const source = this.document.lastGood;
    if (source !== undefined) return this.#send({ source, isRestore: true, resolve() {} }, true);
    this.#canvases.removeOld();
    this.#setStatus({ state: "ready" });
  }

  #recover(message: string, blamesScript: boolean): void {
    const run = this.#run;
    const playback = { ...this.#state.values.playback };
    const isToBlame = blamesScript && run?.began !== undefined;
    if (isToBlame && run.isRestore) {
      // The last good script cannot reach that instant, or does not even start any more.
      if (playback.time === 0) this.document.lastGood = undefined;
      playback.time = 0;
    }
    const isRetried = run !== undefined && !run.isRestore && !isToBlame;
    if (blamesScript && !isRetried) {
      const error = { message, phase: isToBlame ? "load" : "play" } as const;
      this.document.error = error;
      this.#endRun({ outcome: "error", error });
      playback.playing &&= isToBlame; // it might get stuck in the same place
    }
    this.connection?.close(message);
    this.#state.update({ playback, error: this.document.error });
    this.#start({ state: "recovering", message });
    if (isRetried) this.#send({ ...run, began: undefined }, true);
    else this.#restore();
  }

  #onSilence(milliseconds: number): void {
    if (!this.#hasBegun) return; // it is only slow to start
    const patience = Math.max(MIN_PATIENCE_MS, 3 * this.document.loadMs);
    const isEditWaiting = this.#run?.isRestore === false && this.#run.began === undefined;
    if (milliseconds > patience && isEditWaiting) {
      this.document.loadMs = milliseconds; // in case it was only slow
      this.#recover(STOPPED, false);
    } else {
      this.#state.update({ status: milliseconds > 0 ? { state: "busy" } : this.#status });
    }
  }

  #onNotice(notice: Notice): void {
    if (notice.type === "compiled") this.#wasm = notice.wasm;
    else if (notice.type === "output") this.#state.emit("output", [notice.output]);
    else if (notice.type === "report") this.#onReport(notice.report);
    else if (notice.type === "failure") this.#onFailure(notice);
  }

  #onReport(report: Report): void {
    const old = this.#state.values;
    const stats = report.stats ?? old.stats;
    const isRevised = report.revision !== this.#revision;
    this.#revision = report.revision;
    this.document.camera = report.camera;
    const isStarting = ["starting", "recovering"].includes(this.#status.state) && this.#run;
    if (report.seeking !== undefined) this.#status = { state: "seeking", progress: report.seeking };
    else if (!isStarting) this.#status = { state: "ready" };
    this.#state.update({
      status: this.#status,
      playback: report.playback,
      stats: stats && { ...stats, fps: report.playback.playing ? stats.fps : 0 },
      error: this.document.error ?? report.error,
      nodes: report.nodes ?? old.nodes,
      selection: report.selection,
      revision: old.revision + (isRevised ? 1 : 0),
    });
  }

  #onFailure({ cause, message }: Failure): void {
    const now = performance.now();
    this.#failures = [...this.#failures.filter((time) => now - time < FAILURE_WINDOW_MS), now];
    // A script can crash as often as the user runs it, but the worker must not fail by itself.
    if (cause === "crashed" && this.#run?.began && !this.#run.isRestore) this.#failures = [];
    if ((cause === "crashed" || cause === "lost") && this.#failures.length < MAX_FAILURES) {
      return this.#recover(message, cause === "crashed");
    }
    this.#endRun({ outcome: "error", error: { message, phase: "load" } });
    this.connection?.close(message);
    this.#setStatus({ state: cause === "unsupported" ? "unsupported" : "failed", message });
  }
}
