// The user's scenes, in IndexedDB. This is a stored format: a change to it raises VERSION, and
// `upgrade` converts what earlier versions wrote.
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import type { Files, Scene } from "./scene.ts";

const NAME = "lepida-studio";
const VERSION = 1;

export interface SceneRecord {
  id: string;
  name: string;
  source: string;
  /** Differs after every save, so that a tab can tell that another has written. */
  revision: string;
  /** In milliseconds since 1970. */
  modified: number;
}

interface Schema extends DBSchema {
  scenes: { key: string; value: SceneRecord };
  /** The key is the scene's id and the file's name. */
  files: { key: [string, string]; value: Uint8Array<ArrayBuffer> };
  /** A small JPEG of the scene with that id. */
  thumbnails: { key: string; value: ArrayBuffer };
}

/** A scene as one save left it. */
export interface StoredScene extends Scene {
  readonly id: string;
  readonly revision: string;
}

let connection: Promise<IDBPDatabase<Schema>> | null = null;

async function connect(): Promise<IDBPDatabase<Schema>> {
  connection ??= openDB<Schema>(NAME, VERSION, {
    upgrade(database) {
      database.createObjectStore("scenes", { keyPath: "id" });
      database.createObjectStore("files");
      database.createObjectStore("thumbnails");
    },
    // A newer studio in another tab waits for this one to let go.
    blocking() {
      void connection?.then((database) => database.close());
      connection = null;
    },
    terminated() {
      connection = null;
    },
  });
  try {
    return await connection;
  } catch (error) {
    connection = null;
    throw error;
  }
}

function abortIfActive(transaction: { abort(): void }): void {
  try {
    transaction.abort();
  } catch {
    // It has already ended.
  }
}

/** An array sorts after every string. */
function filesOf(id: string): IDBKeyRange {
  return IDBKeyRange.bound([id], [id, []]);
}

/** `crypto.randomUUID` is missing on pages that are served over plain HTTP. */
export function uniqueId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("-");
}

/** The latest first. */
export async function listScenes(): Promise<SceneRecord[]> {
  const records = await (await connect()).getAll("scenes");
  return records.toSorted((a, b) => b.modified - a.modified);
}

export async function readScene(id: string): Promise<StoredScene | null> {
  const transaction = (await connect()).transaction(["scenes", "files"]);
  const store = transaction.objectStore("files");
  const [record, keys, contents] = await Promise.all([
    transaction.objectStore("scenes").get(id),
    store.getAllKeys(filesOf(id)),
    store.getAll(filesOf(id)),
    transaction.done,
  ]);
  if (!record) return null;
  const files = new Map(contents.map((bytes, index) => [keys[index]?.[1] ?? "", bytes]));
  return { id, name: record.name, source: record.source, revision: record.revision, files };
}

/**
 * Writes all of the scene or none of it. `base` is the save that it was edited from. Returns
 * false, and writes nothing, if the stored scene has changed since then.
 */
export async function writeScene(scene: StoredScene, base: StoredScene | null): Promise<boolean> {
  const { id, name, source, revision, files } = scene;
  const transaction = (await connect()).transaction(["scenes", "files"], "readwrite");
  const write = async () => {
    const record = await transaction.objectStore("scenes").get(id);
    if (record && record.revision !== base?.revision) return false;
    const stored: Files = record && base ? base.files : new Map();
    const store = transaction.objectStore("files");
    await Promise.all([
      ...[...stored.keys()]
        .filter((file) => !files.has(file))
        .map((file) => store.delete([id, file])),
      ...[...files]
        .filter(([file, bytes]) => stored.get(file) !== bytes)
        .map(([file, bytes]) => store.put(bytes, [id, file])),
      transaction.objectStore("scenes").put({ id, name, source, revision, modified: Date.now() }),
    ]);
    return true;
  };
  try {
    const [written] = await Promise.all([write(), transaction.done]);
    return written;
  } catch (error) {
    // A request that throws, unlike one that fails later, leaves the earlier ones to commit.
    abortIfActive(transaction);
    throw error;
  }
}

export async function deleteScene(id: string): Promise<void> {
  const transaction = (await connect()).transaction(["scenes", "files", "thumbnails"], "readwrite");
  await Promise.all([
    transaction.objectStore("scenes").delete(id),
    transaction.objectStore("files").delete(filesOf(id)),
    transaction.objectStore("thumbnails").delete(id),
    transaction.done,
  ]);
}

export async function readThumbnail(id: string): Promise<ArrayBuffer | undefined> {
  return (await connect()).get("thumbnails", id);
}

export async function writeThumbnail(id: string, jpeg: ArrayBuffer): Promise<void> {
  await (await connect()).put("thumbnails", jpeg, id);
}

/** Says why one of these functions failed, in a sentence for the user. */
export function describeFailure(error: unknown): string {
  const name = error instanceof Error ? error.name : "";
  if (name === "QuotaExceededError") return "The browser’s storage is full.";
  if (name === "VersionError")
    return "A newer version of the studio has used this browser’s storage.";
  return "The browser blocks this page’s storage.";
}
