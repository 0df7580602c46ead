// The worker of one document, with its own runtime, files and canvas. Or it builds the catalogue.
import { compileRuntime, createRuntime, UnsupportedError } from "../../runtime/runtime.ts";
import { LuaStudio, MODULE } from "./lua_studio.ts";
import type { FromWorker, Start, ToWorker } from "./messages.ts";
import { OutputLimit } from "./output_limit.ts";
import { describe, Server } from "./server.ts";

const post = (message: FromWorker): void => postMessage(message);

async function compile(): Promise<WebAssembly.Module> {
  const wasm = await compileRuntime(new URL("lepida.wasm", import.meta.url));
  post({ type: "compiled", wasm });
  return wasm;
}

async function start(wasm: WebAssembly.Module, options: Start): Promise<Server> {
  const output = new OutputLimit((line) => post({ type: "output", output: line }));
  const runtime = await createRuntime({
    wasm,
    surface: options.canvas,
    onPrint: (line) => output.add("print", line),
    onWarning: (line) => output.add("warning", line),
    onContextLost: () =>
      post({ type: "failure", cause: "lost", message: "The browser took away the WebGL context." }),
  });
  for (const { name, bytes } of options.files) {
    try {
      runtime.writeFile(name, bytes);
    } catch (error) {
      output.add("warning", describe(error));
    }
  }
  const { width, height, time, camera, timeLimit } = options;
  const opened = { folder: "", window: true, width, height, time, camera, time_limit: timeLimit };
  runtime.call(MODULE, "open", opened);
  return new Server(new LuaStudio(runtime), post);
}

async function sendCatalog(wasm: WebAssembly.Module): Promise<void> {
  const [{ buildCatalog }, runtime] = await Promise.all([
    import("./catalog.ts"),
    createRuntime({ wasm }),
  ]);
  post({ type: "catalog", catalog: buildCatalog(runtime) });
}

function failToStart(error: unknown): undefined {
  const cause = error instanceof UnsupportedError ? "unsupported" : "unavailable";
  post({ type: "failure", cause, message: describe(error) });
}

let server: Promise<Server | undefined> | undefined;

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "ping") {
    post({ type: "pong" });
  } else if (data.type === "start") {
    const wasm = Promise.resolve(data.wasm ?? compile());
    server = wasm.then((compiled) => start(compiled, data)).catch(failToStart);
  } else if (data.type === "catalog") {
    Promise.resolve(data.wasm ?? compile())
      .then(sendCatalog)
      .catch(failToStart);
  } else if (data.type === "cancel") {
    void server?.then((started) => started?.cancel(data.id));
  } else {
    void server?.then((started) => started?.add(data));
  }
});
