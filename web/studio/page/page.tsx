import "./page.css";
import {
  ChevronDown,
  ChevronUp,
  CodeXml,
  Folder,
  SlidersHorizontal,
  SquareTerminal,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { App } from "../app.ts";
import { Console } from "../console/console.tsx";
import { Splitter } from "../controls/splitter.tsx";
import { Tabs } from "../controls/tabs.tsx";
import { Editor } from "../editor/editor.tsx";
import { ExportDialog } from "../export/export_dialog.tsx";
import { ShareDialog } from "../export/share_dialog.tsx";
import { DropZone } from "../files/drop_zone.tsx";
import { FileList } from "../files/file_list.tsx";
import { Gallery } from "../gallery/gallery.tsx";
import { Inspector } from "../inspector/inspector.tsx";
import { Timeline } from "../timeline/timeline.tsx";
import { Viewport } from "../viewport/viewport.tsx";
import type { PanelName } from "./layout.ts";
import { ShortcutsDialog } from "./shortcuts_dialog.tsx";
import { dismissUndoToasts, Toasts } from "./toasts.tsx";
import { StorageWarning, TopBar } from "./top_bar.tsx";

const PANELS = {
  code: { label: "Code", icon: CodeXml },
  inspector: { label: "Inspector", icon: SlidersHorizontal },
  console: { label: "Console", icon: SquareTerminal },
  files: { label: "Files", icon: Folder },
};

function PanelTabs({ app }: { app: App }) {
  const { layout } = app;
  const fileCount = app.library.scene.value.files.size;
  const tabs = layout.tabs.value.map((id) => ({
    id,
    ...PANELS[id],
    count: id === "files" ? fileCount : 0,
  }));
  return (
    <div class="pane-bar tab-bar">
      <Tabs
        label="Panels"
        tabs={tabs}
        current={layout.tab.value}
        onChange={(id) => layout.show(id)}
      />
    </div>
  );
}

/** A panel stays mounted wherever the layout puts it, so that it keeps its state. */
function Panel({
  app,
  name,
  children,
}: {
  app: App;
  name: PanelName;
  children: ComponentChildren;
}) {
  const { tabs, tab, drawerOpen } = app.layout;
  const tabbed = tabs.value.includes(name);
  const collapsible = !tabbed && name === "console";
  const shown = tabbed ? tab.value === name : !collapsible || drawerOpen.value;
  const { label, icon: Icon } = PANELS[name];
  const title = (
    <>
      <Icon aria-hidden />
      {label}
    </>
  );
  return (
    <section
      id={`panel-${name}`}
      class={tabbed ? "panel panel-tabbed" : `panel panel-${name}`}
      role={tabbed ? "tabpanel" : undefined}
      aria-label={label}
      hidden={tabbed && !shown}
    >
      {collapsible && (
        <button
          type="button"
          class="pane-bar pane-title"
          aria-expanded={shown}
          onClick={() => (drawerOpen.value = !shown)}
        >
          {title}
          <span class="spacer" />
          {shown ? <ChevronDown aria-hidden /> : <ChevronUp aria-hidden />}
        </button>
      )}
      {!tabbed && !collapsible && <h2 class="pane-bar pane-title">{title}</h2>}
      <div class="panel-body" hidden={!shown}>
        {children}
      </div>
    </section>
  );
}

function Workspace({ app }: { app: App }) {
  const { layout } = app;
  const mode = layout.mode.value;
  const sizes = { stacked: layout.sheetHeight, wide: layout.wideSideWidth };
  const side = mode === "stacked" || mode === "wide" ? sizes[mode] : layout.sideWidth;
  const drawer = layout.drawerOpen.value && !layout.tabs.value.includes("console");
  // The same elements each time, so that dragging a splitter does not render the panels again.
  const parts = useMemo(
    () => ({
      viewport: <Viewport app={app} />,
      timeline: <Timeline app={app} />,
      console: (
        <Panel app={app} name="console">
          <Console studio={app} />
        </Panel>
      ),
      code: (
        <Panel app={app} name="code">
          <Editor studio={app} />
        </Panel>
      ),
      inspector: (
        <Panel app={app} name="inspector">
          <Inspector studio={app} />
        </Panel>
      ),
      files: (
        <Panel app={app} name="files">
          <FileList app={app} />
        </Panel>
      ),
    }),
    [app],
  );
  return (
    <main
      class="workspace"
      data-layout={layout.pictureOnly.value ? "picture" : mode}
      style={{
        "--side": `${side.value}%`,
        "--drawer": drawer ? `max(128px, ${layout.drawerHeight.value}%)` : "auto",
      }}
    >
      {parts.viewport}
      {parts.timeline}
      <Splitter
        label="Size of the panels"
        class="side-splitter"
        axis={mode === "stacked" ? "y" : "x"}
        percent={side}
        min={20}
        max={76}
      />
      <PanelTabs app={app} />
      {parts.code}
      {parts.inspector}
      {parts.files}
      {drawer && (
        <Splitter
          label="Height of the console"
          class="drawer-splitter"
          axis="y"
          percent={layout.drawerHeight}
          min={12}
          max={70}
        />
      )}
      {parts.console}
    </main>
  );
}

function OpenDialog({ app }: { app: App }) {
  const name = app.dialog.value;
  if (name === null) return null;
  if (name === "gallery") return <Gallery app={app} />;
  if (name === "share") return <ShareDialog app={app} />;
  if (name === "shortcuts") return <ShortcutsDialog app={app} />;
  return <ExportDialog key={name} app={app} kind={name} />;
}

export function Page({ app }: { app: App }) {
  useEffect(() => app.documentId.subscribe(dismissUndoToasts), [app]);
  return (
    <div class="page">
      <TopBar app={app} />
      <StorageWarning app={app} />
      <Workspace app={app} />
      <OpenDialog app={app} />
      <DropZone app={app} />
      <Toasts />
    </div>
  );
}
