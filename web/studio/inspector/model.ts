import { computed, effect, signal, untracked } from "@preact/signals";
import type { Value } from "../engine/protocol.ts";
import type { Studio } from "../studio.ts";
import type { Binding } from "./binding.ts";
import { type Field, loadTree, type Tree } from "./fields.ts";

const STALE = "The script changed meanwhile, so this was not written into it.";

function without<V>(map: ReadonlyMap<string, V>, key: string): ReadonlyMap<string, V> {
  const copy = new Map(map);
  return copy.delete(key) ? copy : map;
}

/** What the inspector shows, and how its changes reach the picture and the script. */
export class InspectorModel {
  readonly studio: Studio;
  readonly #loaded = signal<Tree | undefined>(undefined);
  readonly tree = computed(() => (this.studio.hasPicture.value ? this.#loaded.value : undefined));
  readonly nodes = computed(() =>
    this.studio.hasPicture.value ? this.studio.state.nodes.value : [],
  );
  readonly isVisible = signal(false);
  /** By field: values that are being dragged or written, and the reasons for refused ones. */
  readonly drafts = signal<ReadonlyMap<string, Value>>(new Map());
  readonly errors = signal<ReadonlyMap<string, string>>(new Map());
  /** By field: the sections that the user has opened or closed. */
  readonly opened = signal<ReadonlyMap<string, boolean>>(new Map());
  /** The field under the pointer, or with the focus. */
  readonly helped = signal<Field | undefined>(undefined);
  /** With nothing selected, it is the scene. */
  readonly node = computed(() => this.studio.state.selection.value?.id ?? "scene");

  /** Whether the last change was made in the inspector, and not in the editor. */
  isTuning = false;

  #loading = Promise.resolve();
  #isLoadQueued = false;
  #writing = Promise.resolve();
  readonly #lastCommits = new Map<string, Value>();

  constructor(studio: Studio) {
    this.studio = studio;
  }

  /** Follows the engine, until the returned function is called. */
  start(panel: Element): () => void {
    const { state, documentId, source, hasPicture } = this.studio;
    const stops = [
      effect(() => {
        void [state.revision.value, state.nodes.value, this.node.value];
        if (this.isVisible.value && hasPicture.value) untracked(() => void this.#refresh());
      }),
      source.subscribe(() => {
        this.errors.value = new Map();
        this.isTuning = panel.matches(":focus-within");
      }),
      documentId.subscribe(() => {
        this.#loaded.value = this.helped.value = undefined;
        this.opened.value = new Map();
      }),
      this.node.subscribe(() => (this.helped.value = undefined)),
    ];
    return () => stops.forEach((stop) => stop());
  }

  setOpen(id: string, isOpen: boolean) {
    this.opened.value = new Map(this.opened.value).set(id, isOpen);
  }

  /** `shownAt` is the field that shows a refusal: for a new item, its list. */
  bind(target: Pick<Field, "id" | "path">, shownAt = target.id): Binding<Value> {
    const { engine } = this.studio;
    return {
      preview: (value) => {
        this.isTuning = true;
        this.#setDraft(target.id, value);
        engine.preview(target.path, value).then(
          () => this.#setError(shownAt, undefined),
          (error: Error) => this.#setError(shownAt, error.message),
        );
      },
      commit: (value) => {
        const documentId = this.studio.documentId.peek();
        this.isTuning = true;
        if (value.type !== "nil" && value.type !== "record") this.#setDraft(target.id, value);
        this.#lastCommits.set(target.id, value);
        this.#writing = this.#writing.then(async () => {
          // While a key repeats, values come faster than the script runs.
          const isReplaced = value.type !== "nil" && this.#lastCommits.get(target.id) !== value;
          if (!isReplaced) this.#setError(shownAt, await this.#write(target, value, documentId));
          void this.#refresh().then(() => this.#dropDraft(target.id, value));
        });
      },
      cancel: () => {
        engine.revert();
        this.drafts.value = without(this.drafts.value, target.id);
        this.#setError(shownAt, undefined);
      },
    };
  }

  /** Returns why the value was not written, if it was not. */
  async #write({ path }: Pick<Field, "path">, value: Value, documentId: string) {
    const { studio } = this;
    const source = studio.source.peek();
    const isOpen = () => studio.documentId.peek() === documentId;
    try {
      const edit = isOpen() ? await studio.engine.commit(path, value, source) : undefined;
      if (!edit || !isOpen()) return undefined;
      const isStale = studio.source.peek() !== source;
      if (!isStale) studio.setSource(edit.source);
      // The engine has run the edited text, whether or not the script took it.
      studio.run();
      return isStale ? STALE : undefined;
    } catch (error) {
      return (error as Error).message;
    }
  }

  #setDraft(id: string, value: Value) {
    this.drafts.value = new Map(this.drafts.value).set(id, value);
  }

  #dropDraft(id: string, value: Value) {
    if (this.drafts.value.get(id) === value) this.drafts.value = without(this.drafts.value, id);
  }

  #setError(id: string, message: string | undefined) {
    const errors = this.errors.value;
    this.errors.value =
      message === undefined ? without(errors, id) : new Map(errors).set(id, message);
  }

  /** Resolves after a load that starts later than this call. One load runs at a time. */
  #refresh(): Promise<void> {
    if (!this.#isLoadQueued) {
      this.#isLoadQueued = true;
      this.#loading = this.#loading.then(async () => {
        this.#isLoadQueued = false;
        const node = this.node.peek();
        // If the engine is being restarted, another revision follows.
        const tree = await loadTree(this.studio.engine, node).catch(() => this.#loaded.peek());
        if (node === this.node.peek()) this.#loaded.value = tree;
      });
    }
    return this.#loading;
  }
}
