// What the runtime and the WebAssembly module ask of each other.

/** What core/platform/webgl/webgl.js asks of the page. */
export interface Contexts {
  /** Returns Lepida's own context or the host's, or null if there is none. */
  get(isHost: boolean): WebGL2RenderingContext | null;
  /** Returns how many times that context has been lost. */
  losses(isHost: boolean): number;
  /** Asks the browser whether it draws on the CPU, for want of the driver's name. */
  isSoftware(): boolean;
  /** Where a renderer with `window = true` shows its image. */
  readonly canvas: HTMLCanvasElement | OffscreenCanvas | null;
}

export interface ModuleSettings {
  contexts: Contexts;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): object;
  locateFile(name: string): string;
  print(line: string): void;
  printErr(line: string): void;
  stdin(): null;
}

/** The part of Emscripten's file system that the runtime uses. */
export interface FileSystem {
  chdir(path: string): void;
  chmod(path: string, mode: number): void;
  isDir(mode: number): boolean;
  lstat(path: string): { mode: number };
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
  rmdir(path: string): void;
  unlink(path: string): void;
  writeFile(path: string, data: string | Uint8Array): void;
  analyzePath(path: string): { exists: boolean };
}

/** The functions are those of c/runtime.c. */
export interface Module {
  FS: FileSystem;
  HEAPU8: Uint8Array;
  _lepida_web_open(): number;
  _lepida_web_close(): void;
  _lepida_web_reserve(size: number): number;
  _lepida_web_call(): number;
  _lepida_web_result(): number;
  _lepida_web_result_size(): number;
}
