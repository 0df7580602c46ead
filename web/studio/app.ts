import { computed, effect, type ReadonlySignal, signal } from "@preact/signals";
import type { Library } from "./documents/library.ts";
import { saveThumbnail } from "./documents/thumbnails.ts";
import { createEngine } from "./engine/engine.ts";
import type { Engine, EngineState, ViewOptions } from "./engine/protocol.ts";
import { Layout } from "./page/layout.ts";
import { Runner } from "./runner.ts";
import type { EngineSignals, Studio } from "./studio.ts";

export type DialogName = "gallery" | "share" | "shortcuts" | "picture" | "video" | "gltf";

function mirror(engine: Engine): EngineSignals {
  function field<K extends keyof EngineState>(name: K): ReadonlySignal<EngineState[K]> {
    const value = signal(engine.state[name]);
    engine.on(name, () => (value.value = engine.state[name]));
    return value;
  }
  return {
    status: field("status"),
    playback: field("playback"),
    stats: field("stats"),
    error: field("error"),
    nodes: field("nodes"),
    selection: field("selection"),
    revision: field("revision"),
  };
}

/** The state of the whole page. */
export class App implements Studio {
  /** Holds the engine's canvas. The viewport puts it on the page. */
  readonly picture = document.createElement("div");
  readonly engine = createEngine({
    container: this.picture,
    workerUrl: new URL("worker.js", import.meta.url),
  });
  readonly state = mirror(this.engine);
  readonly layout = new Layout();
  readonly runner: Runner;
  readonly dialog = signal<DialogName | null>(null);
  readonly view = signal<Required<ViewOptions>>({
    wireframe: false,
    levelColors: false,
    adaptive: true,
  });
  readonly documentId = computed(() => this.library.current.value.key);
  readonly source = computed(() => this.library.scene.value.source);
  readonly revealed = signal<{ line: number } | undefined>(undefined);
  readonly hasPicture = computed(
    () =>
      this.runner.phase.value === "running" &&
      !["unsupported", "failed"].includes(this.state.status.value.state),
  );

  constructor(readonly library: Library) {
    this.picture.className = "picture";
    this.runner = new Runner(this.engine, library);
    this.view.subscribe((options) => this.engine.setViewOptions(options));
    effect(() => {
      document.title = `${library.scene.value.name} · Lepida Studio`;
    });
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) void this.saveThumbnail();
    });
  }

  setSource(source: string): void {
    if (source !== this.source.peek()) this.library.current.peek().change({ source });
  }

  run(): void {
    void this.runner.run();
  }

  reveal(line: number): void {
    this.layout.show("code");
    // The editor cannot take the focus until it has been shown.
    setTimeout(() => (this.revealed.value = { line }));
  }

  togglePlaying(): void {
    if (this.engine.state.playback.playing) this.engine.pause();
    else this.engine.play();
  }

  toggleView(option: keyof ViewOptions): void {
    const view = this.view.peek();
    this.view.value = { ...view, [option]: !view[option] };
  }

  /** Gives the open scene its picture in the gallery. */
  async saveThumbnail(): Promise<void> {
    const canvas = this.picture.querySelector("canvas");
    const { stored } = this.library.current.peek();
    if (canvas && stored && this.hasPicture.peek()) await saveThumbnail(stored.id, canvas);
  }
}
