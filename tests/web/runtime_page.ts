// Gives the runtime's tests what they use in the page.
import * as runtime from "../../web/runtime/runtime.ts";

const compiled = runtime.compileRuntime("lepida.wasm");

const page = {
  ...runtime,
  start: async (options: Partial<runtime.RuntimeOptions> = {}) =>
    runtime.createRuntime({ wasm: await compiled, ...options }),
};

declare global {
  var runtimePage: typeof page;
}
globalThis.runtimePage = page;
