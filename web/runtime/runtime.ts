// One Lua 5.4 state with Lepida in it, as WebAssembly. It runs in a page or in a worker.
// JavaScript can call Lua, but Lua can only print, draw, and use the runtime's own files.
// oxlint-disable-next-line typescript/triple-slash-reference -- an ambient module cannot be imported
/// <reference path="./emscripten.d.ts" />
import start from "../../build/web/lepida.mjs";
import { type ContextOptions, RuntimeContexts } from "./contexts.ts";
import { LuaError, RuntimeDeadError, UnsupportedError } from "./errors.ts";
import * as files from "./files.ts";
import type { Module } from "./module.ts";
import { type Argument, decode, decodeBytes, encode, type Json } from "./values.ts";

export type { Canvas, Surface } from "./contexts.ts";
export type { Argument, Json };
export { LuaError, RuntimeDeadError, UnsupportedError };

export interface RuntimeOptions extends ContextOptions {
  /** The address of lepida.wasm, or what `compileRuntime` made of it. */
  wasm: string | URL | WebAssembly.Module;
  /** Gets each line of Lua's standard output. The default is `console.log`. */
  onPrint?(line: string): void;
  /** Gets each line of standard error, where warnings go. The default is `console.warn`. */
  onWarning?(line: string): void;
}

/** Every method is synchronous. `onPrint` and `onWarning` must not use the runtime. */
export interface Runtime {
  /**
   * Returns the first result of `require(module)[name](...)`, with strings read as UTF-8.
   * An empty table whose metatable has `__jsontype = "object"`, as in dkjson, gives `{}`.
   * Throws LuaError or RuntimeDeadError.
   */
  call(module: string, name: string, ...values: Argument[]): Json;
  /** As `call`, for a function that returns a string of bytes. */
  callBytes(module: string, name: string, ...values: Argument[]): Uint8Array<ArrayBuffer>;
  /** As `call`, for a chunk of Lua source, which gets the values as `...`. */
  run(source: string, ...values: Argument[]): Json;

  /**
   * Creates the folders that lead to it. Relative paths start in Lua's working folder, where
   * `require` looks too.
   */
  writeFile(path: string, data: string | Uint8Array): void;
  readFile(path: string): Uint8Array<ArrayBuffer>;
  /** Returns the files at any depth in a folder, relative to it and sorted. */
  listFiles(folder?: string): string[];
  /** Removes a file, or a folder and all in it, if there is one. */
  removeFile(path: string): void;

  /** False once it has crashed or been closed. */
  readonly isAlive: boolean;
  readonly isContextLost: boolean;
  /** Frees its GL objects and its memory. Closing it again does nothing. */
  close(): void;
}

/** Fetches and compiles lepida.wasm. The result serves many runtimes, and can be posted to workers. */
export async function compileRuntime(url: string | URL): Promise<WebAssembly.Module> {
  if (typeof WebAssembly === "undefined") {
    throw new UnsupportedError("webassembly", "This browser has no WebAssembly.");
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot load ${url}: HTTP status ${response.status}`);
  // A development server answers for a missing file with its front page.
  if (response.headers.get("Content-Type")?.startsWith("text/html")) {
    throw new Error(`cannot load ${url}: the server sent a web page in its place`);
  }
  try {
    // Streaming needs the right media type, which not every host sends.
    return response.headers.get("Content-Type") === "application/wasm"
      ? await WebAssembly.compileStreaming(response)
      : await WebAssembly.compile(await response.arrayBuffer());
  } catch (cause) {
    if (!(cause instanceof WebAssembly.CompileError)) throw cause;
    const message = `This browser cannot run ${url}, which needs WebAssembly SIMD and exceptions.`;
    throw new UnsupportedError("webassembly", message, { cause });
  }
}

function instantiate(
  wasm: WebAssembly.Module,
  contexts: RuntimeContexts,
  options: RuntimeOptions,
): Promise<Module> {
  // An exception from a callback would unwind through Lua, and leave it in the middle of a call.
  const guarded = (callback: (line: string) => void) => (line: string) => {
    try {
      callback(line);
    } catch (error) {
      console.error(error);
    }
  };
  return new Promise((resolve, reject) => {
    start({
      contexts,
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(wasm, imports).then(receive).catch(reject);
        return {};
      },
      locateFile: (name) => name,
      print: guarded(options.onPrint ?? console.log),
      printErr: guarded(options.onWarning ?? console.warn),
      stdin: () => null, // the default would open a prompt
    }).then(resolve, reject);
  });
}

class WasmRuntime implements Runtime {
  readonly #contexts: RuntimeContexts;
  #module: Module | null;
  #death = "";
  #isInCall = false;

  constructor(module: Module, contexts: RuntimeContexts) {
    this.#module = module;
    this.#contexts = contexts;
    module.FS.mkdirTree(files.HOME);
    module.FS.chdir(files.HOME);
    module.FS.chmod("/dev/tty", 0o222); // reading it would open a prompt on the page
    if (!this.#enter(() => module._lepida_web_open())) throw new Error("cannot start Lua");
  }

  call(module: string, name: string, ...values: Argument[]): Json {
    return decode(this.#request([module, name, ...values]));
  }

  callBytes(module: string, name: string, ...values: Argument[]): Uint8Array<ArrayBuffer> {
    const bytes = decodeBytes(this.#request([module, name, ...values]));
    if (!bytes) throw new LuaError(`${module}.${name} did not return a string`, "");
    return bytes;
  }

  run(source: string, ...values: Argument[]): Json {
    return decode(this.#request([null, source, ...values]));
  }

  writeFile(path: string, data: string | Uint8Array): void {
    files.write(this.#usable().FS, path, data);
  }

  readFile(path: string): Uint8Array<ArrayBuffer> {
    return files.read(this.#usable().FS, path);
  }

  listFiles(folder = "."): string[] {
    return files.list(this.#usable().FS, folder);
  }

  removeFile(path: string): void {
    files.remove(this.#usable().FS, path);
  }

  get isAlive(): boolean {
    return this.#module !== null;
  }

  get isContextLost(): boolean {
    return this.#contexts.isLost;
  }

  close(): void {
    if (this.#module) {
      const module = this.#usable();
      this.#enter(() => module._lepida_web_close());
      this.#end("the runtime is closed");
    }
  }

  #end(reason: string): void {
    this.#module = null;
    this.#death = reason;
    this.#contexts.close();
  }

  #usable(): Module {
    if (!this.#module) throw new RuntimeDeadError(this.#death);
    if (this.#isInCall) throw new Error("the runtime cannot be used from its own callbacks");
    return this.#module;
  }

  /** Nothing can be trusted after a trap, or after the browser's stack has run out. */
  #enter<T>(run: () => T): T {
    this.#isInCall = true;
    try {
      return run();
    } catch (cause) {
      this.#end(`the runtime has crashed: ${cause instanceof Error ? cause.message : cause}`);
      throw new RuntimeDeadError(this.#death, { cause });
    } finally {
      this.#isInCall = false;
    }
  }

  /** Returns the encoded result, which is valid until the next request. */
  #request(values: Argument[]): Uint8Array {
    const module = this.#usable();
    const pieces = encode(values);
    const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    let address = size < 2 ** 31 ? this.#enter(() => module._lepida_web_reserve(size)) : 0;
    if (!address) throw new LuaError("not enough memory", "");
    for (const piece of pieces) {
      module.HEAPU8.set(piece, address);
      address += piece.length;
    }
    const ok = this.#enter(() => module._lepida_web_call());
    const first = module._lepida_web_result();
    const result = module.HEAPU8.subarray(first, first + module._lepida_web_result_size());
    if (ok) return result;
    const [message = "", traceback = ""] = new TextDecoder()
      .decode(result)
      .split(/\n(?=stack traceback:)/);
    throw new LuaError(message, traceback);
  }
}

/** Rejects with UnsupportedError if the browser lacks something. */
export async function createRuntime(options: RuntimeOptions): Promise<Runtime> {
  const contexts = new RuntimeContexts(options);
  try {
    const { wasm } = options;
    const isAddress = typeof wasm === "string" || wasm instanceof URL;
    const compiled = isAddress ? await compileRuntime(wasm) : wasm;
    return new WasmRuntime(await instantiate(compiled, contexts, options), contexts);
  } catch (error) {
    contexts.close();
    throw error;
  }
}
