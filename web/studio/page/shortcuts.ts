import type { App } from "../app.ts";
import { chooseFiles } from "../files/import.ts";
import { changeSpeed } from "../timeline/speeds.ts";
import type { PanelName } from "./layout.ts";
import { notify } from "./toasts.tsx";

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

export interface Shortcut {
  /** As `KeyboardEvent.key`, in lower case. */
  key: string;
  /** How the list shows the key, if not in capitals. */
  shown?: string;
  /** With Ctrl, or ⌘. These also work while typing. */
  modified?: boolean;
  help: string;
  run: (app: App) => void;
}

function goTo(app: App, panel: PanelName): void {
  app.layout.show(panel);
  // Once it has been shown. An animation frame could be far off, behind a slow picture.
  setTimeout(() => {
    const body = document.querySelector(`#panel-${panel} .panel-body`);
    const editable =
      panel === "inspector" ? null : body?.querySelector<HTMLElement>("[contenteditable]");
    (
      editable ?? body?.querySelector<HTMLElement>("[tabindex='0'], input, textarea, button")
    )?.focus();
  });
}

function save(app: App): void {
  const document = app.library.current.peek();
  document.change();
  void document.settled().then(() => {
    if (!document.unsaved) notify("Saved in this browser, as every change is.");
  });
}

export const SHORTCUTS: Record<string, Shortcut[]> = {
  Playback: [
    { key: " ", shown: "Space", help: "Play or pause", run: (app) => app.togglePlaying() },
    { key: ",", help: "One step back", run: (app) => app.engine.step(-1) },
    { key: ".", help: "One step forward", run: (app) => app.engine.step(1) },
    { key: "0", help: "Go to the start", run: (app) => app.engine.seek(0) },
    { key: "[", help: "Slower", run: (app) => changeSpeed(app.engine, -1) },
    { key: "]", help: "Faster", run: (app) => changeSpeed(app.engine, 1) },
  ],
  View: [
    { key: "v", help: "Back to the scene’s camera", run: (app) => app.engine.resetView() },
    { key: "w", help: "Wireframe", run: (app) => app.toggleView("wireframe") },
    { key: "l", help: "LOD colours", run: (app) => app.toggleView("levelColors") },
    {
      key: "o",
      help: "Frame statistics",
      run: ({ layout }) => (layout.statsOpen.value = !layout.statsOpen.peek()),
    },
    {
      key: "f",
      help: "Only the picture",
      run: ({ layout }) => (layout.pictureOnly.value = !layout.pictureOnly.peek()),
    },
  ],
  "Go to": [
    { key: "1", help: "Code", run: (app) => goTo(app, "code") },
    { key: "2", help: "Inspector", run: (app) => goTo(app, "inspector") },
    { key: "3", help: "Console", run: (app) => goTo(app, "console") },
    { key: "4", help: "Files", run: (app) => goTo(app, "files") },
    { key: "g", help: "Gallery", run: (app) => (app.dialog.value = "gallery") },
    { key: "?", help: "This list", run: (app) => (app.dialog.value = "shortcuts") },
  ],
  Anywhere: [
    {
      key: "enter",
      shown: "Enter",
      modified: true,
      help: "Run the script now",
      run: (app) => app.run(),
    },
    { key: ".", modified: true, help: "Stop a script", run: (app) => app.runner.stop() },
    { key: "o", modified: true, help: "Open or add files", run: chooseFiles },
    { key: "s", modified: true, help: "Save", run: save },
  ],
};

/** Whether the focused element uses that key itself. */
function isTakenBy(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof HTMLElement)) return false;
  if (target.isContentEditable || target.matches("input, textarea, select")) return true;
  return key === " " && target.matches("button, a, summary");
}

export function installShortcuts(app: App): void {
  const all = Object.values(SHORTCUTS).flat();
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing || document.querySelector(":modal")) return;
    const key = event.key.toLowerCase();
    // Many keyboards type brackets with AltGr, which is reported as Ctrl and Alt, or with Option.
    if (event.altKey && /^[a-z0-9 ]$/.test(key)) return;
    const modified = (event.ctrlKey || event.metaKey) && !event.altKey;
    if (modified ? event.shiftKey && key !== "." : isTakenBy(event.target, key)) return;
    const shortcut = all.find((each) => each.key === key && Boolean(each.modified) === modified);
    if (!shortcut) return;
    event.preventDefault();
    shortcut.run(app);
  });
}
