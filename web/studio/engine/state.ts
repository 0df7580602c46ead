// The engine's state, and the listeners to its changes.
import type { EngineEvents, EngineState, Playback } from "./protocol.ts";

type Listener<K extends keyof EngineEvents> = (value: EngineEvents[K]) => void;

export const FIRST_PLAYBACK: Playback = {
  time: 0,
  playing: false,
  speed: 1,
  duration: 10,
  live: false,
  stepRate: 60,
  viewMoved: false,
  scriptKeys: [],
};

export class State {
  readonly values: EngineState = {
    status: { state: "starting" },
    playback: FIRST_PLAYBACK,
    stats: undefined,
    error: undefined,
    nodes: [],
    selection: undefined,
    revision: 0,
  };
  readonly #target = new EventTarget();

  on<K extends keyof EngineEvents>(name: K, listener: Listener<K>): () => void {
    const handle = (event: Event): void => listener((event as CustomEvent).detail.value);
    this.#target.addEventListener(name, handle);
    return () => this.#target.removeEventListener(name, handle);
  }

  emit<K extends keyof EngineEvents>(name: K, value: EngineEvents[K]): void {
    this.#target.dispatchEvent(new CustomEvent(name, { detail: { value } }));
  }

  /** Stores all the values, and then reports those that differ from the old ones. */
  update(values: Partial<EngineState>): void {
    const changed = (Object.keys(values) as (keyof EngineState)[]).filter(
      (name) => JSON.stringify(values[name]) !== JSON.stringify(this.values[name]),
    );
    for (const name of changed) Object.assign(this.values, { [name]: values[name] });
    for (const name of changed) this.emit(name, this.values[name]);
  }
}
