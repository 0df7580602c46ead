// The exceptions that a runtime throws.

/** A Lua error. The runtime can still be used. */
export class LuaError extends Error {
  override readonly name = "LuaError";
  /** Lua's stack traceback, which may be empty. */
  readonly traceback: string;

  constructor(message: string, traceback: string) {
    super(message);
    this.traceback = traceback;
  }
}

/** The runtime has crashed or was closed, and every later call fails. Create another. */
export class RuntimeDeadError extends Error {
  override readonly name = "RuntimeDeadError";
}

/** The browser lacks WebGL 2, or WebAssembly with SIMD and exceptions. */
export class UnsupportedError extends Error {
  override readonly name = "UnsupportedError";
  readonly feature: "webgl2" | "webassembly";

  constructor(feature: "webgl2" | "webassembly", message: string, options?: ErrorOptions) {
    super(message, options);
    this.feature = feature;
  }
}
