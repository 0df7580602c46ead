const KEY = "lepida.console.history";
const MAX_ENTRIES = 200;

function read(): string[] {
  try {
    const stored: unknown = JSON.parse(localStorage.getItem(KEY) ?? "[]");
    return Array.isArray(stored) ? stored.filter((entry) => typeof entry === "string") : [];
  } catch {
    return [];
  }
}

/** The entries that were typed, also on earlier visits, and a position among them. */
export class History {
  #entries = read();
  #position = this.#entries.length;
  #draft = "";

  add(entry: string) {
    if (entry !== this.#entries.at(-1)) {
      this.#entries = [...this.#entries, entry].slice(-MAX_ENTRIES);
    }
    this.#position = this.#entries.length;
    try {
      localStorage.setItem(KEY, JSON.stringify(this.#entries));
    } catch {
      // Without storage, the history lasts until the page is closed.
    }
  }

  /** Returns the text to show, if there is one that way. `current` comes back after the newest. */
  move(step: 1 | -1, current: string): string | undefined {
    const position = this.#position + step;
    if (position < 0 || position > this.#entries.length) return undefined;
    if (this.#position === this.#entries.length) this.#draft = current;
    this.#position = position;
    return this.#entries[position] ?? this.#draft;
  }
}
