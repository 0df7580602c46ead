// A script's scene in a runtime of its own. The Lua side is scripts/lepida/page/playback.lua.
import { LuaError } from "../runtime/errors.ts";
import {
  compileRuntime,
  createRuntime,
  type Runtime,
  type RuntimeOptions,
} from "../runtime/runtime.ts";
import type { Argument, Json } from "../runtime/values.ts";
import type { SceneOptions } from "./options.ts";
import { readSources, type Source } from "./sources.ts";

const MODULE = "lepida.page.playback";
/** In seconds. A slower frame slows the scene, as catching up would add more work. */
const MAX_STEP = 0.25;

interface Report {
  time: number;
  messages: { name: string; data?: Json }[];
  keys: string[];
}

const compiled = new Map<string, Promise<WebAssembly.Module>>();

function compile(url: string | URL): Promise<WebAssembly.Module> {
  const key = String(url);
  const module = compiled.get(key) ?? compileRuntime(url);
  compiled.set(key, module);
  module.catch(() => compiled.delete(key));
  return module;
}

function defaultWasm(): string {
  // Bundlers look for exactly this form, and copy the file.
  const { href } = new URL("./lepida.wasm", import.meta.url);
  // Older Vite's development server moves this module, and leaves the file in the package.
  return href.replace("/node_modules/.vite/deps/", "/node_modules/lepida/");
}

function withHint(error: unknown): unknown {
  return error instanceof LuaError && /No such file|module '.*' not found/.test(error.message)
    ? new LuaError(`${error.message}\nList the script's files in \`files\`.`, error.traceback)
    : error;
}

export function checkSeconds(name: string, seconds: number): void {
  if (!(Number.isFinite(seconds) && seconds >= 0)) {
    throw new RangeError(`${name} must be a number from 0, not ${seconds}`);
  }
}

export class Playback {
  time = 0;
  /** The keys that the script has read through `lepida.input`. */
  keys: string[] = [];
  readonly runtime: Runtime;
  readonly #options: SceneOptions;
  readonly #messages: Report["messages"] = [];

  private constructor(runtime: Runtime, options: SceneOptions) {
    this.runtime = runtime;
    this.#options = options;
  }

  static async open(
    script: Source,
    options: SceneOptions,
    context: Omit<RuntimeOptions, "wasm">,
  ): Promise<Playback> {
    const { signal, time = 0 } = options;
    checkSeconds("time", time);
    const [{ path, contents }, wasm] = await Promise.all([
      readSources(script, options.files, signal),
      compile(options.wasm ?? defaultWasm()),
    ]);
    const runtime = await createRuntime({ ...context, wasm, onPrint: options.onPrint });
    const playback = new Playback(runtime, options);
    try {
      signal?.throwIfAborted();
      for (const [name, data] of contents) runtime.writeFile(name, data);
      playback.call("load", path, options.parameters);
      playback.seek(time);
    } catch (error) {
      runtime.close();
      throw withHint(error);
    }
    return playback;
  }

  call(name: string, ...values: Argument[]): Json {
    return this.runtime.call(MODULE, name, ...values);
  }

  step(seconds: number, speed = 1): void {
    // A clock that is fed frames' timestamps, as three.js's Timer is, may start below zero.
    if (seconds < 0) seconds = 0;
    checkSeconds("a step", seconds);
    this.#run("step", Math.min(seconds, MAX_STEP) * speed);
  }

  seek(time: number): void {
    checkSeconds("time", time);
    this.#run("seek", time);
  }

  send(name: string, data: Argument): Json {
    return this.#run("send", name, data);
  }

  /** Gives the script's messages to the page, whose handler may use the scene or close it. */
  deliver(): void {
    for (const { name, data } of this.#messages.splice(0)) {
      try {
        if (this.runtime.isAlive) this.#options.onMessage?.(name, data ?? null);
      } catch (error) {
        reportError(error);
      }
    }
  }

  /** Reports an error that no call of the page's can be given. */
  fail(error: unknown): void {
    const { onError = reportError } = this.#options;
    try {
      onError(error instanceof Error ? error : new Error(String(error)));
    } catch (handlersError) {
      reportError(handlersError);
    }
  }

  /** Runs some of the script. A live scene moves on even if that fails. */
  #run(name: string, ...values: Argument[]): Json {
    try {
      return this.call(name, ...values);
    } finally {
      if (this.runtime.isAlive) {
        const { time, messages, keys } = this.call("report") as unknown as Report;
        this.time = time;
        this.keys = keys;
        for (const message of messages) this.#messages.push(message);
      }
    }
  }
}
