// Bounds what a script prints, so that a loop of prints cannot flood the page.
import type { Output } from "./protocol.ts";

const MAX_LINE_LENGTH = 2000;
const MAX_BURST = 300;
const LINES_PER_SECOND = 60;

export class OutputLimit {
  readonly #send: (output: Output) => void;
  #allowance = MAX_BURST;
  #refilled = performance.now();
  #dropped = 0;

  constructor(send: (output: Output) => void) {
    this.#send = send;
  }

  /** Sends a line at once, so that it is seen even if the script never ends. */
  add(kind: Output["kind"], line: string): void {
    const now = performance.now();
    const earned = ((now - this.#refilled) / 1000) * LINES_PER_SECOND;
    this.#allowance = Math.min(MAX_BURST, this.#allowance + earned);
    this.#refilled = now;
    if (this.#allowance < 1) {
      if (++this.#dropped === 1) setTimeout(() => this.#reportDropped(), 1000);
      return;
    }
    this.#allowance--;
    const isLong = line.length > MAX_LINE_LENGTH;
    this.#send({ kind, text: isLong ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line });
  }

  #reportDropped(): void {
    const count = this.#dropped === 1 ? "1 line was" : `${this.#dropped} lines were`;
    this.#send({ kind: "warning", text: `${count} left out, as the script prints too much.` });
    this.#dropped = 0;
  }
}
