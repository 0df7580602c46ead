// A runtime's files, which are in memory.
import type { FileSystem } from "./module.ts";

/** Where relative paths start, for Lua and for the runtime's methods. */
export const HOME = "/files";

const absolute = (path: string): string => (path.startsWith("/") ? path : `${HOME}/${path}`);

/** Emscripten's errors say only "FS error". */
function attempt<T>(action: string, path: string, run: (path: string) => T): T {
  try {
    return run(absolute(path));
  } catch (cause) {
    throw new Error(`cannot ${action} '${path}'`, { cause });
  }
}

export function write(fs: FileSystem, path: string, data: string | Uint8Array): void {
  attempt("write", path, (full) => {
    // mkdirTree refuses "..", which a script may use to reach a folder beside its own.
    const folders: string[] = [];
    for (const name of full.split("/").slice(0, -1)) {
      if (name === "..") folders.pop();
      else if (name && name !== ".") folders.push(name);
    }
    fs.mkdirTree(`/${folders.join("/")}`);
    fs.writeFile(full, typeof data === "string" ? new TextEncoder().encode(data) : data);
  });
}

export function read(fs: FileSystem, path: string): Uint8Array<ArrayBuffer> {
  return attempt("read", path, (full) => fs.readFile(full));
}

function entries(fs: FileSystem, folder: string): string[] {
  return fs.readdir(folder).filter((name) => name !== "." && name !== "..");
}

export function list(fs: FileSystem, folder: string): string[] {
  const below = (full: string): string[] =>
    entries(fs, full).flatMap((name) =>
      fs.isDir(fs.lstat(`${full}/${name}`).mode)
        ? below(`${full}/${name}`).map((rest) => `${name}/${rest}`)
        : [name],
    );
  return attempt("list", folder, (full) => (fs.analyzePath(full).exists ? below(full).sort() : []));
}

export function remove(fs: FileSystem, path: string): void {
  const erase = (full: string): void => {
    if (fs.isDir(fs.lstat(full).mode)) {
      for (const name of entries(fs, full)) erase(`${full}/${name}`);
      fs.rmdir(full);
    } else {
      fs.unlink(full);
    }
  };
  attempt("remove", path, (full) => fs.analyzePath(full).exists && erase(full));
}
