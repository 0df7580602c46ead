import { signal } from "@preact/signals";
import { CircleAlert, Info, X } from "lucide-preact";
import { Button, IconButton } from "../controls/button.tsx";
import { messageOf } from "./format.ts";

interface ToastOptions {
  error?: boolean;
  /** It stays until it is dismissed, as errors do. */
  lasting?: boolean;
  undo?: () => void;
}

interface Toast extends ToastOptions {
  text: string;
}

const MAX_TOASTS = 3;
const SHOWN_MS = 4000;

const toasts = signal<readonly Toast[]>([]);

function dismiss(toast: Toast): void {
  toasts.value = toasts.peek().filter((other) => other !== toast);
}

export function notify(text: string, options: ToastOptions = {}): void {
  const toast = { text, ...options };
  const others = toasts.peek().filter((other) => other.text !== text);
  // An Undo button may hold the only copy of a file, so other notices make room first.
  const oldest = others.find((other) => !(other.undo && other.lasting)) ?? others[0];
  if (others.length >= MAX_TOASTS) others.splice(others.indexOf(oldest), 1);
  toasts.value = [...others, toast];
  if (toast.error || toast.lasting) return;
  const timer = setInterval(
    () => {
      if (document.querySelector(".toast:hover, .toast:focus-within")) return;
      clearInterval(timer);
      dismiss(toast);
    },
    toast.undo ? 4 * SHOWN_MS : SHOWN_MS,
  );
}

export function notifyError(error: unknown): void {
  notify(messageOf(error), { error: true });
}

/** For when the scene that they would change is no longer the open one. */
export function dismissUndoToasts(): void {
  toasts.value = toasts.peek().filter((toast) => !toast.undo);
}

export function Toasts() {
  return (
    <div class="toasts" role="log" aria-label="Notices">
      {toasts.value.map((toast) => (
        <div key={toast} class={toast.error ? "toast error" : "toast"}>
          {toast.error ? <CircleAlert aria-hidden /> : <Info aria-hidden />}
          <p>{toast.text}</p>
          {toast.undo && (
            <Button
              onClick={() => {
                dismiss(toast);
                toast.undo?.();
              }}
            >
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
