import { signal } from "@preact/signals";

const MAX_LINES = 300;
const MAX_CHARACTERS = 20_000;

export interface Line {
  readonly id: number;
  readonly kind: "entry" | "result" | "error" | "print" | "warning";
  readonly text: string;
  /** How many times in a row it was printed. */
  readonly count: number;
}

function shorten(text: string): string {
  const excess = text.length - MAX_CHARACTERS;
  return excess > 0 ? `${text.slice(0, MAX_CHARACTERS)}\n… and ${excess} more characters` : text;
}

/** The console's latest lines. */
export class Log {
  readonly lines = signal<readonly Line[]>([]);
  #lastId = 0;

  /** Returns the id of the last line. */
  add(additions: readonly Pick<Line, "kind" | "text">[]): number {
    const lines = [...this.lines.peek()];
    for (const addition of additions) {
      const { kind } = addition;
      const text = shorten(addition.text);
      const last = lines.at(-1);
      if (kind !== "entry" && last?.kind === kind && last.text === text) {
        lines[lines.length - 1] = { ...last, count: last.count + 1 };
      } else {
        lines.push({ id: ++this.#lastId, kind, text, count: 1 });
      }
    }
    this.lines.value = lines.slice(-MAX_LINES);
    return this.#lastId;
  }

  remove(id: number) {
    this.lines.value = this.lines.peek().filter((line) => line.id !== id);
  }

  clear() {
    this.lines.value = [];
  }
}
