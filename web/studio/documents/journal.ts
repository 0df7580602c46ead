// The database writes asynchronously, so a reload can overtake it. Each change is therefore also
// noted at once in the tab's sessionStorage, until the database has it.
import * as v from "valibot";
import { readScene, type StoredScene } from "./database.ts";
import type { SceneDocument } from "./document.ts";
import { decodeText, type Scene } from "./scene.ts";
import { readValue, writeValue } from "./web_storage.ts";

const MAX_FILE_BYTES = 64 << 10;

const Entry = v.object({
  id: v.string(),
  name: v.string(),
  source: v.string(),
  /** The small text files that have changed. */
  files: v.array(v.tuple([v.string(), v.string()])),
  /** The revisions that these changes may be laid over. */
  revisions: v.array(v.string()),
});
type Entry = v.InferOutput<typeof Entry>;

const Journal = v.object({ current: v.string(), unsaved: v.array(Entry) });

function entryOf(document: SceneDocument): Entry {
  const { id, stored, nextRevision } = document;
  const { name, source, files } = document.scene.peek();
  const texts = [...files].flatMap(([file, bytes]): Entry["files"] => {
    const wanted = bytes.length <= MAX_FILE_BYTES && stored?.files.get(file) !== bytes;
    const text = wanted ? decodeText(bytes) : null;
    return text === null ? [] : [[file, text]];
  });
  return { id, name, source, files: texts, revisions: [nextRevision, stored?.revision ?? ""] };
}

export function writeJournal(current: SceneDocument, unsaved: Iterable<SceneDocument>): void {
  writeValue("sessionStorage", "journal", {
    current: current.id,
    unsaved: Array.from(unsaved, entryOf),
  });
}

export interface Recovered {
  id: string;
  scene: Scene;
  /** Null if another tab has saved since, so that the next save makes a copy. */
  stored: StoredScene | null;
}

async function recover({ id, name, source, files, revisions }: Entry): Promise<Recovered> {
  const stored = await readScene(id).catch(() => null);
  const all = new Map(stored?.files);
  for (const [file, text] of files) all.set(file, new TextEncoder().encode(text));
  const scene = { name, source, files: all };
  return { id, scene, stored: stored && revisions.includes(stored.revision) ? stored : null };
}

/** The id of the scene that this tab showed before a reload, and the changes it had not saved. */
export async function readJournal(): Promise<{ current?: string; unsaved: Recovered[] }> {
  const journal = readValue("sessionStorage", "journal", Journal);
  const unsaved = await Promise.all(journal?.unsaved.map(recover) ?? []);
  return { current: journal?.current, unsaved };
}
