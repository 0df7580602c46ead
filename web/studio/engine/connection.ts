// The page's end of one worker: its requests in flight, and whether it still answers.
import type { Commands, FromWorker, Request, Requests, ToWorker } from "./messages.ts";
import type { JobOptions } from "./protocol.ts";

const PING_MS = 250;
const SILENCE_MS = 750;

export type Notice = Exclude<FromWorker, { id: number } | { type: "pong" }>;

export interface Listener {
  onNotice(notice: Notice): void;
  /** Called every so often while the worker does not answer, and with 0 when it does again. */
  onSilence?(milliseconds: number): void;
}

interface Pending {
  resolve(value: unknown): void;
  reject(error: unknown): void;
  onProgress?(fraction: number): void;
  onBegin?(): void;
}

export class Connection {
  readonly #worker: Worker;
  readonly #listener: Listener;
  readonly #pending = new Map<number, Pending>();
  #lastId = 0;
  #closed: Error | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #silentChecks = 0;

  constructor(url: string | URL, listener: Listener, first: ToWorker) {
    this.#listener = listener;
    this.#worker = new Worker(url, { type: "module" });
    this.#worker.addEventListener("message", ({ data }: MessageEvent<FromWorker>) => {
      if (!this.#closed) this.#receive(data);
    });
    this.#worker.addEventListener("error", (event) => {
      const cause = event.message ? "crashed" : "unavailable";
      const message = event.message || "The studio's worker could not be loaded.";
      if (!this.#closed) listener.onNotice({ type: "failure", cause, message });
    });
    this.#worker.postMessage(first, first.type === "start" ? [first.canvas] : []);
  }

  get isClosed(): boolean {
    return this.#closed !== undefined;
  }

  /** Whether any request has yet to be answered. */
  get isWaiting(): boolean {
    return this.#pending.size > 0;
  }

  command<K extends keyof Commands>(name: K, ...values: Commands[K]): void {
    this.#post({ type: "command", name, values } as ToWorker);
  }

  request<K extends keyof Requests>(
    name: K,
    values: Parameters<Requests[K]>,
    { signal, ...callbacks }: JobOptions & Pick<Pending, "onBegin"> = {},
  ): Promise<ReturnType<Requests[K]>> {
    const id = ++this.#lastId;
    return new Promise<unknown>((resolve, reject) => {
      signal?.throwIfAborted();
      if (this.#closed) throw this.#closed;
      this.#post({ type: "request", id, name, values } as Request);
      this.#pending.set(id, { resolve, reject, ...callbacks });
      signal?.addEventListener("abort", () => {
        if (this.#pending.delete(id)) this.#post({ type: "cancel", id });
        reject(signal.reason);
      });
    }) as Promise<ReturnType<Requests[K]>>;
  }

  /** Ends the worker, whatever it is doing. Its requests, and any later ones, are rejected. */
  close(reason: string): void {
    this.#closed ??= new Error(reason);
    this.#worker.terminate();
    clearTimeout(this.#timer);
    for (const pending of this.#pending.values()) pending.reject(this.#closed);
    this.#pending.clear();
  }

  #post(message: ToWorker): void {
    if (this.#closed) return;
    this.#worker.postMessage(message, []);
    this.#watch();
  }

  /** Makes sure that the worker is asked for a sign of life, unless it gives one soon. */
  #watch(): void {
    this.#timer ??= setTimeout(() => {
      if (this.#silentChecks === 0) this.#worker.postMessage({ type: "ping" }, []);
      // Counting checks, and not the time, allows for a page that was itself asleep.
      const silence = PING_MS * ++this.#silentChecks;
      this.#timer = undefined;
      this.#watch();
      if (silence > SILENCE_MS) this.#listener.onSilence?.(silence);
    }, PING_MS);
  }

  #receive(message: FromWorker): void {
    // A script that is stuck can still print.
    if (message.type !== "output") {
      const wasSilent = this.#silentChecks * PING_MS > SILENCE_MS;
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#silentChecks = 0;
      if (message.type !== "pong" || this.isWaiting) this.#watch();
      if (wasSilent) this.#listener.onSilence?.(0);
    }
    if (message.type === "pong") return;
    if (!("id" in message)) return this.#listener.onNotice(message);
    const pending = this.#pending.get(message.id);
    if (message.type === "began") return pending?.onBegin?.();
    if (message.type === "progress") return pending?.onProgress?.(message.fraction);
    this.#pending.delete(message.id);
    if (message.type === "result") pending?.resolve(message.value);
    else pending?.reject(new Error(message.message));
  }
}
