// What happens to files that the user drops on the page, or chooses.
import type { App } from "../app.ts";
import type { SceneDocument } from "../documents/document.ts";
import {
  decodeText,
  extension,
  type Files,
  isFileName,
  listNames,
  MAX_TEXT_BYTES,
  sceneName,
  stem,
} from "../documents/scene.ts";
import type { ScriptEdit } from "../engine/protocol.ts";
import { formatBytes, messageOf } from "../page/format.ts";
import { notify, notifyError } from "../page/toasts.tsx";
import { kindOf, mentions } from "./kinds.ts";

const MAX_FILE_BYTES = 256e6;
/** Pictures that browsers decode and Lepida does not. */
const CONVERTED = new Set(["webp", "avif", "gif", "heic"]);

type Bytes = Uint8Array<ArrayBuffer>;

async function toPng(file: File): Promise<Blob> {
  const bitmap = await createImageBitmap(file);
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas.convertToBlob();
}

async function readFile(file: File): Promise<[string, Bytes]> {
  const { name, size } = file;
  const limit = extension(name) === "lua" ? MAX_TEXT_BYTES : MAX_FILE_BYTES;
  if (!isFileName(name)) throw new Error(`“${name.slice(0, 60)}” cannot be used as a file’s name.`);
  if (size > limit) {
    throw new Error(
      `${name} is too large: it has ${formatBytes(size)}, and the limit is ${formatBytes(limit)}.`,
    );
  }
  const convert = CONVERTED.has(extension(name));
  try {
    const blob = convert ? await toPng(file) : file;
    return [convert ? `${stem(name)}.png` : name, new Uint8Array(await blob.arrayBuffer())];
  } catch (cause) {
    throw new Error(`${name} could not be read.`, { cause });
  }
}

/** The Lua file to open: one that neither the open scene nor the other files use as a module. */
function findScript(
  files: Files,
  document: SceneDocument,
): { name: string; source: string } | undefined {
  const scripts = [...files]
    .filter(([name]) => extension(name) === "lua")
    .map(([name, bytes]) => {
      const source = decodeText(bytes);
      if (source === null) throw new Error(`${name} is not UTF-8 text.`);
      return { name, source };
    });
  const open = document.scene.peek();
  const isModule = (name: string) =>
    open.files.has(name) ||
    [{ name: "", source: open.source }, ...scripts].some(
      (user) =>
        user.name !== name &&
        user.source
          .split("\n")
          .some((line) => /require|dofile|loadfile/.test(line) && mentions(line, name)),
    );
  return scripts.find(({ name }) => !isModule(name));
}

/** Sets or, for undefined, removes files. Returns a function that undoes it, but no later change. */
export function changeFiles(
  document: SceneDocument,
  changes: [string, Bytes | undefined][],
): () => void {
  const before = document.scene.peek().files;
  const files = new Map(before);
  for (const [name, bytes] of changes) {
    if (bytes) files.set(name, bytes);
    else files.delete(name);
  }
  document.change({ files });
  return () => {
    const now = document.scene.peek().files;
    const intact = changes.filter(([name, bytes]) => now.get(name) === bytes);
    changeFiles(
      document,
      intact.map(([name]) => [name, before.get(name)]),
    );
  };
}

interface Addition extends ScriptEdit {
  before: string;
}

/** Takes out what was added, and keeps what was typed since. Null if the lines have changed. */
function withoutAddition(source: string, addition: Addition): string | null {
  if (source === addition.source) return addition.before;
  const [{ insert }, ...others] = addition.changes;
  return others.length === 0 && source.includes(insert) ? source.replace(insert, "") : null;
}

/** Writes the lines that put a file in the scene. Returns null if it is used already. */
export async function addToScript(app: App, name: string): Promise<Addition | null> {
  const document = app.library.current.peek();
  await app.runner.runIfEdited();
  const { source } = document.scene.peek();
  const { edit } = await app.engine.useFile(name, source);
  if (document !== app.library.current.peek() || document.scene.peek().source !== source) {
    throw new Error(`The script changed while ${name} was loading. Add it from the Files panel.`);
  }
  app.setSource(edit.source);
  return edit.source === source ? null : { ...edit, before: source };
}

async function addFiles(app: App, document: SceneDocument, files: Files): Promise<void> {
  const names = [...files.keys()];
  const before = document.scene.peek();
  const restoreFiles = changeFiles(document, [...files]);
  // Pictures that come with a model are its textures.
  const kind = names.some((name) => kindOf(name) === "model") ? "model" : "picture";
  const unused = names.filter(
    (name) => kindOf(name) === kind && !before.files.has(name) && !mentions(before.source, name),
  );
  const additions = new Map<string, Addition>();
  let problem = "";
  try {
    // The scene may still be opening.
    if (unused.length > 0) await app.runner.runIfEdited();
    for (const name of app.hasPicture.peek() ? unused : []) {
      const addition = app.library.current.peek() === document && (await addToScript(app, name));
      if (addition) additions.set(name, addition);
    }
  } catch (error) {
    problem = messageOf(error);
  }
  function undo() {
    let { source } = document.scene.peek();
    for (const [name, addition] of [...additions].toReversed()) {
      source = withoutAddition(source, addition) ?? source;
      if (mentions(source, name)) {
        notify(`Nothing was undone, because the script’s lines for ${name} have changed.`);
        return;
      }
    }
    document.change({ source });
    restoreFiles();
  }
  const replaced = names.filter((name) => before.files.has(name));
  const added = names.filter((name) => !before.files.has(name));
  const place = additions.size === 0 ? "" : " to the scene";
  const summary = [
    added.length > 0 ? `Added ${listNames(added)}${place}.` : "",
    replaced.length > 0 ? `Replaced ${listNames(replaced)}.` : "",
  ]
    .join(" ")
    .trim();
  notify(problem || summary, { error: problem !== "", lasting: replaced.length > 0, undo });
}

/** A script opens as a new scene, with the files that came with it. Others join the open scene. */
export async function importFiles(app: App, chosen: File[]): Promise<void> {
  if (chosen.length === 0) return;
  const document = app.library.current.peek();
  const files = new Map(await Promise.all(chosen.map(readFile)));
  if (files.size < chosen.length) {
    throw new Error(
      "Two of those files have the same name. A scene keeps its files in one folder.",
    );
  }
  const script = findScript(files, document);
  if (!script) return addFiles(app, document, files);
  files.delete(script.name);
  void app.saveThumbnail();
  app.library.create({ name: sceneName(stem(script.name)), source: script.source, files });
}

export function chooseFiles(app: App): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.addEventListener("change", () =>
    importFiles(app, [...(input.files ?? [])]).catch(notifyError),
  );
  input.click();
}
