import { batch, signal } from "@preact/signals";
import { describeFailure, type StoredScene, uniqueId, writeScene } from "./database.ts";
import { MAX_NAME_LENGTH, type Scene } from "./scene.ts";

export type SaveState =
  /** An example or a link. It is stored only once it is changed. */
  | { state: "untouched"; label: string }
  | { state: "saving" | "saved" }
  | { state: "failed"; reason: string };

export interface DocumentListener {
  /** The scene, its id or its save state has changed. */
  changed(document: SceneDocument): void;
  /** Another tab had changed the stored scene, so this one is now a copy. */
  forked(document: SceneDocument): void;
}

interface Start {
  scene: Scene;
  save: SaveState;
  id?: string;
  stored?: StoredScene | null;
}

/** An open scene, which saves itself after each change. */
export class SceneDocument {
  /** Stays the same for as long as it is open, which `id` may not. */
  readonly key = uniqueId();
  readonly scene;
  readonly save;
  id: string;
  /** The last save, which the next one is checked against. */
  stored: StoredScene | null;
  /** The revision that the save in progress, or else the next one, will write. */
  nextRevision = uniqueId();
  private writing: Promise<void> | null = null;
  private discarded = false;

  constructor(
    start: Start,
    private readonly listener: DocumentListener,
  ) {
    this.scene = signal(start.scene);
    this.save = signal(start.save);
    this.id = start.id ?? uniqueId();
    this.stored = start.stored ?? null;
  }

  get unsaved(): boolean {
    return ["saving", "failed"].includes(this.save.peek().state);
  }

  /** With no changes, it only saves. */
  change(changes: Partial<Scene> = {}): void {
    if (this.discarded) return;
    batch(() => {
      this.scene.value = { ...this.scene.peek(), ...changes };
      if (!this.unsaved) this.save.value = { state: "saving" };
    });
    this.listener.changed(this);
    this.writing ??= this.write();
  }

  /** Resolves when no save is in progress. */
  async settled(): Promise<void> {
    await this.writing;
  }

  /** Stops saving, because the scene has been deleted. */
  async discard(): Promise<void> {
    this.discarded = true;
    await this.writing;
    this.save.value = { state: "saved" };
  }

  private async write(): Promise<void> {
    try {
      let written: Scene | null = null;
      while (written !== this.scene.peek() && !this.discarded) {
        const scene = this.scene.peek();
        const next = { ...scene, id: this.id, revision: this.nextRevision };
        if (await writeScene(next, this.stored)) {
          written = scene;
          this.stored = next;
          this.nextRevision = uniqueId();
        } else {
          this.fork();
        }
        this.listener.changed(this);
      }
      this.save.value = { state: "saved" };
    } catch (error) {
      this.save.value = { state: "failed", reason: describeFailure(error) };
    }
    this.writing = null;
    this.listener.changed(this);
  }

  private fork(): void {
    const scene = this.scene.peek();
    this.id = uniqueId();
    this.stored = null;
    this.scene.value = { ...scene, name: copyName(scene.name) };
    this.listener.forked(this);
  }
}

export function copyName(name: string): string {
  const suffix = " (copy)";
  return name.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}
