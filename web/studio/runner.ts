import { effect, signal, untracked } from "@preact/signals";
import * as v from "valibot";
import type { SceneDocument } from "./documents/document.ts";
import type { Library } from "./documents/library.ts";
import type { Files } from "./documents/scene.ts";
import { readValue, writeValue } from "./documents/web_storage.ts";
import type { Engine, RunResult, StudioFile } from "./engine/protocol.ts";
import { notifyError } from "./page/toasts.tsx";

const TYPING_PAUSE_MS = 200;
/** A script that is busy for less than this may only be slow. */
const HANG_MS = 3000;

/** FNV-1a. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) value = Math.imul(value ^ text.charCodeAt(i), 0x01000193);
  return value;
}

/** The hashes of the last few scripts that were started and did not finish. */
function unfinished(): number[] {
  return readValue("localStorage", "unfinished", v.array(v.number())) ?? [];
}

function markUnfinished(source: string, marked: boolean): void {
  const key = hash(source);
  const others = unfinished().filter((other) => other !== key);
  writeValue("localStorage", "unfinished", marked ? [key, ...others.slice(0, 7)] : others);
}

function listFiles(files: Files, except?: Files): StudioFile[] {
  return [...files]
    .filter(([name, bytes]) => except?.get(name) !== bytes)
    .map(([name, bytes]) => ({ name, bytes }));
}

/** Keeps the engine running the open scene. */
export class Runner {
  /**
   * "held": it did not finish before the page was loaded, and may have crashed the tab, so it
   * waits for `run`. "broken": it has not yet run without an error.
   */
  readonly phase = signal<"held" | "opening" | "broken" | "running">("opening");
  private held: SceneDocument | undefined;
  private sent: { document: SceneDocument; source: string; files: Files } | undefined;
  private loading = false;
  private interrupted = false;
  private timer = 0;

  constructor(
    private readonly engine: Engine,
    private readonly library: Library,
  ) {
    if (unfinished().includes(hash(library.scene.peek().source))) {
      this.held = library.current.peek();
      this.phase.value = "held";
    }
    effect(() => {
      const document = library.current.value;
      void library.scene.value;
      untracked(() => {
        clearTimeout(this.timer);
        if (document === this.held) return;
        if (document !== this.sent?.document) void this.run();
        else this.timer = window.setTimeout(() => void this.runIfEdited(), TYPING_PAUSE_MS);
      });
    });
    this.watchForHangs();
  }

  /** Sends what has changed. Errors in the script are reported through the engine's state. */
  async run(): Promise<void> {
    clearTimeout(this.timer);
    const document = this.library.current.peek();
    const { source, files } = document.scene.peek();
    const before = this.sent;
    const sent = { document, source, files };
    if (before && this.loading) markUnfinished(before.source, false);
    this.sent = sent;
    this.held = undefined;
    this.loading = true;
    this.interrupted = false;
    markUnfinished(source, true);

    let results: Promise<RunResult>[];
    if (document === before?.document) {
      const added = listFiles(files, before.files);
      const removed = [...before.files.keys()].filter((name) => !files.has(name));
      // A change of files runs the latest script again, even if its text is the same.
      const onlyFiles = source === before.source && added.length + removed.length > 0;
      results = [
        ...(onlyFiles ? [] : [this.engine.run(source)]),
        ...removed.map((name) => this.engine.removeFile(name)),
        ...(added.length > 0 ? [this.engine.addFiles(added)] : []),
      ];
    } else {
      this.phase.value = "opening";
      const paused = matchMedia("(prefers-reduced-motion: reduce)").matches;
      results = [this.engine.open(source, listFiles(files), { paused })];
    }
    const last = (await Promise.allSettled(results)).at(-1);
    if (this.sent !== sent) return;
    this.loading = false;
    if (last?.status === "rejected") notifyError(last.reason);
    const ok = last?.status === "fulfilled" && last.value.outcome !== "error";
    markUnfinished(source, !ok && this.interrupted);
    if (ok) this.phase.value = "running";
    else if (this.phase.peek() === "opening") this.phase.value = "broken";
  }

  async runIfEdited(): Promise<void> {
    const { source, files } = this.library.scene.peek();
    if (this.held || (source === this.sent?.source && files === this.sent.files)) return;
    await this.run();
  }

  /** Starts the engine again after it has given up. */
  restart(): void {
    this.engine.stop();
    void this.run();
  }

  stop(): void {
    if (this.engine.state.status.state !== "busy") return;
    this.interrupted = true;
    this.engine.stop();
  }

  /** A callback can also hang, long after its script has loaded. */
  private watchForHangs(): void {
    let timer = 0;
    let hung = false;
    const mark = () => this.sent && markUnfinished(this.sent.source, hung || this.interrupted);
    const setHung = (value: boolean) => {
      hung = value;
      if (!this.loading) mark();
    };
    this.engine.on("status", ({ state }) => {
      if (state === "busy") {
        timer ||= window.setTimeout(() => setHung(true), HANG_MS);
      } else if (timer) {
        clearTimeout(timer);
        timer = 0;
        if (hung || this.interrupted) setHung(false);
      }
    });
    // Leaving in the middle of an ordinary load says nothing against the script. A crash gets no
    // such event, so there the mark stays.
    addEventListener("pagehide", () => this.loading && mark());
  }
}
