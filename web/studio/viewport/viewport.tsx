import "./viewport.css";
import { useComputed } from "@preact/signals";
import { Maximize2, Minimize2, Settings2, Video, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { App } from "../app.ts";
import { Button, IconButton } from "../controls/button.tsx";
import { Menu } from "../controls/menu.tsx";
import { historyOf } from "../editor/script_history.ts";
import type { ViewOptions } from "../engine/protocol.ts";
import { notifyError } from "../page/toasts.tsx";
import { followKeys } from "./keys.ts";
import { Banners, Cover } from "./messages.tsx";
import { followPointers } from "./pointers.ts";
import { Statistics } from "./statistics.tsx";

const DEBUG_VIEWS = [
  { label: "Wireframe", option: "wireframe", key: "W" },
  { label: "LOD colours", option: "levelColors", key: "L" },
] as const;

function percent(fraction: number): string {
  return `${100 * fraction}%`;
}

/** Marks the corners of the selected node's bounds, as far as they are on the picture. */
function SelectionBox({ app }: { app: App }) {
  const selection = app.state.selection.value;
  if (!selection?.box) return null;
  const { x, y, width, height } = selection.box;
  const inset = [y, 1 - x - width, 1 - y - height, x].map((edge) => `max(6px, ${percent(edge)})`);
  const label = app.state.nodes.value.find((node) => node.id === selection.id)?.label;
  return (
    <div class="selection-box" style={{ inset: inset.join(" ") }}>
      <span class="truncate">{label}</span>
    </div>
  );
}

function ViewTools({ app }: { app: App }) {
  const { pictureOnly } = app.layout;
  const moved = useComputed(() => app.state.playback.value.viewMoved).value;
  const item = (label: string, option: keyof ViewOptions, detail?: string) => ({
    label,
    detail,
    checked: app.view.value[option],
    run: () => app.toggleView(option),
  });
  return (
    <div class="view-tools">
      {DEBUG_VIEWS.filter(({ option }) => app.view.value[option]).map(({ label, option }) => (
        <div key={option} class="overlay">
          <Button kind="quiet" aria-pressed onClick={() => app.toggleView(option)}>
            {label}
            <X aria-hidden />
          </Button>
        </div>
      ))}
      {moved && (
        <div class="overlay">
          <Button
            kind="quiet"
            icon={Video}
            data-tooltip="Back to the scene’s camera"
            data-shortcut="V"
            onClick={() => app.engine.resetView()}
          >
            <span class="optional">Reset view</span>
          </Button>
        </div>
      )}
      <div class="overlay">
        <Menu
          label="View options"
          class="icon-button"
          items={[
            ...DEBUG_VIEWS.map(({ label, option, key }) => item(label, option, key)),
            null,
            item("Lower the quality when slow", "adaptive"),
          ]}
        >
          <Settings2 aria-hidden />
        </Menu>
        <IconButton
          icon={pictureOnly.value ? Minimize2 : Maximize2}
          label={pictureOnly.value ? "Show the panels" : "Show only the picture"}
          shortcut="F"
          onClick={() => (pictureOnly.value = !pictureOnly.value)}
        />
      </div>
    </div>
  );
}

function followUser({ engine, layout }: App, surface: HTMLElement, signal: AbortSignal): void {
  const moves = {
    orbit: engine.orbit.bind(engine),
    pan: engine.pan.bind(engine),
    zoom: engine.zoom.bind(engine),
    input: engine.input.bind(engine),
  };
  function click(x: number, y: number) {
    engine.pick(x, y).then((id) => {
      if (id !== undefined && !layout.pictureOnly.peek()) layout.show("inspector");
    }, notifyError);
  }
  function key(name: string) {
    if (name === "Enter") click(0.5, 0.5);
    if (name === "Escape") engine.select(undefined);
    return name === "Enter" || name === "Escape";
  }
  function reads(name: string) {
    const { playing, scriptKeys } = engine.state.playback;
    return playing && scriptKeys.includes(name);
  }
  followPointers(surface, { ...moves, click }, signal);
  followKeys(surface, { ...moves, key, reads }, signal);
}

export function Viewport({ app }: { app: App }) {
  const surface = useRef<HTMLDivElement>(null);
  const hasPicture = app.hasPicture.value;

  useLayoutEffect(() => {
    if (!surface.current) return undefined;
    surface.current.append(app.picture);
    const controller = new AbortController();
    followUser(app, surface.current, controller.signal);
    return () => controller.abort();
  }, [app]);

  return (
    <section
      class="viewport"
      aria-label="Viewport"
      data-phase={app.runner.phase.value}
      onKeyDown={historyOf(app).onKeyDown}
    >
      <div
        ref={surface}
        class="surface"
        role="application"
        tabIndex={0}
        inert={!hasPicture}
        aria-label="The picture"
        aria-description="Arrows orbit, and pan with Shift. Plus and minus zoom. Enter selects what is in the middle."
      />
      {hasPicture && <SelectionBox app={app} />}
      <Cover app={app} />
      {hasPicture && <Statistics app={app} />}
      {(hasPicture || app.layout.pictureOnly.value) && <ViewTools app={app} />}
      <Banners app={app} />
    </section>
  );
}
