// The page's client of the studio's worker. protocol.ts describes what it does.
import { Connection } from "./connection.ts";
import { checkFileName, type Commands, type Requests } from "./messages.ts";
import type * as protocol from "./protocol.ts";
import { State } from "./state.ts";
import { Supervisor } from "./supervisor.ts";

function fetchCatalog(url: string | URL, wasm?: WebAssembly.Module): Promise<protocol.Catalog> {
  return new Promise((resolve, reject) => {
    const connection: Connection = new Connection(
      url,
      {
        onNotice(notice) {
          if (notice.type === "catalog") resolve(notice.catalog);
          else if (notice.type === "failure") reject(new Error(notice.message));
          if (notice.type !== "compiled") connection.close("It is done.");
        },
      },
      { type: "catalog", wasm },
    );
  });
}

export function createEngine(options: protocol.EngineOptions): protocol.Engine {
  const state = new State();
  const supervisor = new Supervisor(options, state);
  let catalog: Promise<protocol.Catalog> | undefined;

  function command<K extends keyof Commands>(name: K, ...values: Commands[K]): void {
    supervisor.connection?.command(name, ...values);
  }

  async function request<K extends keyof Requests>(
    name: K,
    values: Parameters<Requests[K]>,
    job?: protocol.JobOptions,
  ): Promise<ReturnType<Requests[K]>> {
    if (!supervisor.connection) throw new Error("No document is open.");
    return supervisor.connection.request(name, values, job);
  }

  /** The state changes at once, so that a worker that starts meanwhile gets it too. */
  function changePlayback(change: Partial<protocol.Playback>): void {
    state.update({ playback: { ...state.values.playback, ...change } });
  }

  function setPaused(paused: boolean): void {
    if (!paused && supervisor.document.error?.phase === "play")
      supervisor.document.error = undefined;
    changePlayback({ playing: !paused });
    command("set_paused", paused);
  }

  /** Waits for the first picture, which a second runtime would only delay. */
  function afterStart(): Promise<void> {
    return new Promise((resolve) => {
      if (state.values.status.state !== "starting") return resolve();
      const stopListening = state.on("status", () => {
        stopListening();
        resolve();
      });
    });
  }

  /** A worker that is replaced meanwhile gets the files from the document. */
  function afterFileChange(change: Promise<void>): Promise<protocol.RunResult> {
    const { connection } = supervisor;
    const result = supervisor.run(supervisor.document.source, true);
    return change.then(
      () => result,
      (error: unknown) => (connection?.isClosed ? result : Promise.reject(error)),
    );
  }

  return {
    state: state.values,
    on: (name, listener) => state.on(name, listener),

    open(source, files, { time = 0, paused = false } = {}) {
      const usable = files.filter(({ name }) => !checkFileName(name));
      const start = time >= 0 ? Math.min(time, 1e9) : 0;
      supervisor.open(
        new Map(usable.map(({ name, bytes }) => [name, bytes])),
        source,
        start,
        !paused,
      );
      for (const text of files.map(({ name }) => checkFileName(name))) {
        if (text) state.emit("output", [{ kind: "warning", text }]);
      }
      return supervisor.run(source, true);
    },
    run: (source) => supervisor.run(source, false),
    async addFiles(files) {
      const problem = files.map(({ name }) => checkFileName(name)).find(Boolean);
      if (problem) throw new Error(problem);
      for (const { name, bytes } of files) supervisor.document.files.set(name, bytes);
      const plain = files.map(({ name, bytes }) => ({ name, bytes }));
      return afterFileChange(request("writeFiles", [plain]));
    },
    removeFile(name) {
      const isKnown = supervisor.document.files.delete(name);
      return afterFileChange(isKnown ? request("removeFile", [name]) : Promise.resolve());
    },
    useFile: (name, source) => request("useFile", [name, source]),
    stop: () => supervisor.stop(),
    dispose: () => supervisor.dispose(),

    play: () => setPaused(false),
    pause: () => setPaused(true),
    setSpeed: (speed) => void (speed > 0 && command("set_speed", speed)),
    seek: (time) => void (Number.isFinite(time) && command("seek", Math.max(time, 0))),
    step: (direction) => command("step", direction),

    orbit: (right, down) => command("move_view", { orbit: [right, down] }),
    pan: (right, down) => command("move_view", { pan: [right, down] }),
    zoom: (factor) => command("move_view", { zoom: factor }),
    resetView: () => command("reset_view"),
    setViewOptions(view) {
      supervisor.viewOptions = { ...supervisor.viewOptions, ...view };
      command("set_view_options", view);
    },
    input: (event) => command("input", event),

    pick: (x, y) => request("pick", [x, y]),
    select: (id) => command("select", id),
    inspect: (path) => request("inspect", [path]),
    preview: (path, value) => request("preview", [path, value]),
    revert: () => command("revert"),
    commit: (path, value, source) => request("commit", [path, value, source]),

    evaluate: (entry) => request("evaluate", [entry]),
    complete: (beforeCursor) => request("complete", [beforeCursor]),
    catalog: () =>
      (catalog ??= afterStart().then(() => fetchCatalog(options.workerUrl, supervisor.wasm))),

    savePicture: (picture) => request("savePicture", [picture]),
    saveVideo: (video, job) => request("saveVideo", [video], job),
    saveGltf: (gltf, job) => request("saveGltf", [gltf], job),
  };
}
