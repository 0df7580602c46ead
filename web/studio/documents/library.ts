import { computed, signal } from "@preact/signals";
import { notify } from "../page/toasts.tsx";
import { deleteScene, listScenes, readScene, type StoredScene } from "./database.ts";
import { type DocumentListener, SceneDocument } from "./document.ts";
import { readJournal, writeJournal } from "./journal.ts";
import { type Scene, sceneName } from "./scene.ts";

export interface SceneSummary {
  id: string;
  name: string;
  /** Absent if it exists only in this tab's memory. */
  modified?: number;
}

function setFragment(fragment: string): void {
  if (location.hash !== fragment) {
    history.replaceState(null, "", location.pathname + location.search + fragment);
  }
}

/** The user's scenes, and which of them is open. Opening one never changes or drops another. */
export class Library implements DocumentListener {
  private readonly opened = signal<SceneDocument | null>(null);
  /** They stay in memory, even when another is opened, until they are saved. */
  private readonly unsaved = new Set<SceneDocument>();
  private askedToPersist = false;

  /** It may be read once a scene has been opened. */
  readonly current = computed(() => {
    if (!this.opened.value) throw new Error("No scene has been opened.");
    return this.opened.value;
  });
  readonly scene = computed(() => this.current.value.scene.value);

  constructor() {
    addEventListener("beforeunload", (event) => {
      if (this.unsaved.size > 0) event.preventDefault();
    });
    addEventListener("focus", () => void this.followOtherTabs().catch(() => {}));
  }

  changed(document: SceneDocument): void {
    if (document.unsaved) this.unsaved.add(document);
    else this.unsaved.delete(document);
    if (document.stored && !this.askedToPersist) {
      this.askedToPersist = true;
      // Otherwise the browser may clear the storage when the disk runs low.
      navigator.storage?.persist().catch(() => {});
    }
    const current = this.opened.peek();
    // A reload must now bring back the user's version, and not the example or link.
    if (document === current && document.unsaved) setFragment("");
    writeJournal(current ?? document, this.unsaved);
  }

  forked(document: SceneDocument): void {
    const { name } = document.scene.peek();
    notify(`Another tab has changed this scene too, so your version is now “${name}”.`, {
      lasting: true,
    });
  }

  /** Saves what a reload interrupted. Returns the id of the scene that the tab had open. */
  async recover(): Promise<string | undefined> {
    const { current, unsaved } = await readJournal();
    const documents = unsaved.map(
      (start) => new SceneDocument({ ...start, save: { state: "saving" } }, this),
    );
    const shown = documents.find((document) => document.id === current);
    for (const document of documents) this.unsaved.add(document);
    for (const document of documents) document.change();
    await Promise.all(documents.map((document) => document.settled()));
    return shown?.id ?? current;
  }

  /** Opens an example or a link, which `fragment` will open again until it is changed. */
  openUntouched(scene: Scene, label: string, fragment: string): void {
    this.show(new SceneDocument({ scene, save: { state: "untouched", label } }, this), fragment);
  }

  /** Opens a scene as new work of the user's. */
  create(scene: Scene): void {
    const document = new SceneDocument({ scene, save: { state: "saving" } }, this);
    this.show(document);
    document.change();
  }

  /** Returns false if there is no such scene. */
  async open(id: string): Promise<boolean> {
    if (id === this.opened.peek()?.id) return true;
    const document = this.findUnsaved(id) ?? this.wrap(await readScene(id));
    if (document) this.show(document);
    return document !== undefined;
  }

  /** Returns false if there is none, or the storage cannot be read. */
  async openLatest(): Promise<boolean> {
    const [latest] = await this.list();
    return latest !== undefined && this.open(latest.id).catch(() => false);
  }

  async read(id: string): Promise<Scene | null> {
    return this.findUnsaved(id)?.scene.peek() ?? readScene(id);
  }

  async list(): Promise<SceneSummary[]> {
    await Promise.all(Array.from(this.unsaved, (document) => document.settled()));
    const stored = await listScenes().catch(() => []);
    const all = [
      ...Array.from(this.unsaved, ({ id, scene }) => ({ id, name: scene.peek().name })),
      ...stored.filter(({ id }) => !this.findUnsaved(id)),
    ];
    return all.map((summary) => ({ ...summary, name: sceneName(summary.name) }));
  }

  /** If it is the open scene, the caller then opens another. */
  async delete(id: string): Promise<void> {
    const current = this.current.peek();
    const document = id === current.id ? current : this.findUnsaved(id);
    await document?.settled();
    if (!document || document.stored) await deleteScene(id);
    if (document) {
      await document.discard();
      this.changed(document);
    }
    // There may be room for them now.
    for (const waiting of this.unsaved) waiting.change();
  }

  private findUnsaved(id: string): SceneDocument | undefined {
    return [...this.unsaved].find((document) => document.id === id);
  }

  private wrap(stored: StoredScene | null): SceneDocument | undefined {
    if (!stored) return undefined;
    const { id, name, source, files } = stored;
    const scene = { name, source, files };
    return new SceneDocument({ id, stored, scene, save: { state: "saved" } }, this);
  }

  private show(document: SceneDocument, fragment = ""): void {
    setFragment(fragment);
    this.opened.value = document;
    writeJournal(document, this.unsaved);
  }

  /** Takes up what another tab has saved, so that going on here does not make a copy. */
  private async followOtherTabs(): Promise<void> {
    const current = this.opened.peek();
    const base = current?.stored;
    if (!current || !base) return;
    const record = (await listScenes()).find(({ id }) => id === base.id);
    if (!record || record.revision === base.revision) return;
    const newer = this.wrap(await readScene(base.id));
    if (newer && current === this.opened.peek() && current.stored === base && !current.unsaved) {
      this.show(newer);
    }
  }
}
