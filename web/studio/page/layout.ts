import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import * as v from "valibot";
import { readValue, writeValue } from "../documents/web_storage.ts";

export type PanelName = "code" | "inspector" | "console" | "files";

function media(query: string): ReadonlySignal<boolean> {
  const list = matchMedia(query);
  const matches = signal(list.matches);
  list.addEventListener("change", () => (matches.value = list.matches));
  return matches;
}

function remembered<T>(key: string, schema: v.GenericSchema<T>, initial: T): Signal<T> {
  const value = signal(readValue("localStorage", key, schema) ?? initial);
  value.subscribe((latest) => writeValue("localStorage", key, latest));
  return value;
}

const Percent = v.pipe(v.number(), v.minValue(5), v.maxValue(95));

/** Where the panels are. page.css has the grid of each mode. */
export class Layout {
  private readonly narrow = media("(width < 600px) or ((width < 1100px) and (aspect-ratio < 1))");
  private readonly short = media("(height < 560px)");
  private readonly wide = media("(width >= 1700px)");
  private readonly wanted = signal<PanelName>("code");

  readonly mode = computed(() => {
    if (this.narrow.value) return "stacked";
    if (this.short.value) return "short";
    return this.wide.value ? "wide" : "medium";
  });

  /** The panels that share the tab bar. The others have places of their own. */
  readonly tabs = computed((): PanelName[] => {
    if (this.mode.value === "wide") return ["code", "files"];
    if (this.mode.value === "medium") return ["code", "inspector", "files"];
    return ["code", "inspector", "console", "files"];
  });
  readonly tab = computed(() =>
    this.tabs.value.includes(this.wanted.value) ? this.wanted.value : "code",
  );

  /** Percentages of the window. */
  readonly sideWidth = remembered("side-width", Percent, 40);
  readonly wideSideWidth = remembered("wide-side-width", Percent, 48);
  readonly sheetHeight = remembered("sheet-height", Percent, 52);
  readonly drawerHeight = remembered("drawer-height", Percent, 20);
  readonly drawerOpen = remembered("drawer-open", v.boolean(), true);
  readonly statsOpen = remembered("stats-open", v.boolean(), false);
  /** Hides all but the picture and its timeline. */
  readonly pictureOnly = signal(false);

  show(panel: PanelName): void {
    batch(() => {
      this.pictureOnly.value = false;
      if (this.tabs.peek().includes(panel)) this.wanted.value = panel;
      else if (panel === "console") this.drawerOpen.value = true;
    });
  }
}
