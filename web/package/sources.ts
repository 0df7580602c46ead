// Gets a script and its files. Only the page's own code says what is fetched: a script cannot.

/** A URL to fetch, bytes, or `{ text }`. */
export type Source = string | URL | Blob | ArrayBuffer | Uint8Array | { text: string };

/** Paths to fetch from beside the script, or a source for each path. */
export type Files = readonly string[] | Readonly<Record<string, Source>>;

const isUrl = (source: Source) => typeof source === "string" || source instanceof URL;

async function download(url: string | URL, signal?: AbortSignal): Promise<Uint8Array> {
  const response = await fetch(url, { signal }).catch((cause: unknown) => {
    signal?.throwIfAborted();
    const hint = "the network failed, or its site does not allow this one (CORS)";
    throw new Error(`cannot load ${url}: ${hint}`, { cause });
  });
  if (!response.ok) {
    throw new Error(`cannot load ${url}: HTTP status ${response.status}`);
  }
  // A development server answers for a missing file with its front page.
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (/^\s*<(!doctype )?html/i.test(new TextDecoder().decode(bytes.subarray(0, 64)))) {
    throw new Error(`cannot load ${url}: the server sent a web page in its place`);
  }
  return bytes;
}

async function read(source: Source, signal?: AbortSignal): Promise<string | Uint8Array> {
  if (isUrl(source)) return download(source, signal);
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (source instanceof Uint8Array) return source;
  if (typeof source?.text === "string") return source.text;
  throw new TypeError("a script or a file must be a URL, a Blob, bytes or { text }");
}

/** Returns the script's path, and the contents of it and of the files, by path. */
export async function readSources(script: Source, files: Files = [], signal?: AbortSignal) {
  if (typeof script === "string" && /\n|\breturn /.test(script)) {
    throw new TypeError("a string is a script's URL; give Lua source as { text }");
  }
  if (typeof files === "string") {
    throw new TypeError(`files must be a list or an object, such as ["${files}"]`);
  }
  const url = isUrl(script) ? new URL(script, document.baseURI) : undefined;
  // A bundler may have turned the script into a data URL, which has no name and no folder.
  const hasFolder = url?.pathname.startsWith("/");
  const path = (hasFolder && url?.pathname.match(/[^/]+\.lua$/)?.[0]) || "scene.lua";
  const beside = (name: string) =>
    new URL(name.split("/").map(encodeURIComponent).join("/"), hasFolder ? url : document.baseURI);
  const entries: [string, Source][] = Array.isArray(files)
    ? files.map((name) => [name, beside(name)])
    : Object.entries(files);
  entries.push([path, script]);
  const contents = await Promise.all(
    entries.map(async ([name, source]) => [name, await read(source, signal)] as const),
  );
  return { path, contents };
}
