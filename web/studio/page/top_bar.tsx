import {
  Box,
  Check,
  ChevronDown,
  Download,
  FileCode,
  Film,
  Image,
  Keyboard,
  LayoutGrid,
  Link,
  TriangleAlert,
} from "lucide-preact";
import type { App, DialogName } from "../app.ts";
import { Button, IconButton } from "../controls/button.tsx";
import { Menu } from "../controls/menu.tsx";
import { MAX_NAME_LENGTH, sceneName } from "../documents/scene.ts";
import { downloadScript } from "../export/download.ts";

function SceneName({ app }: { app: App }) {
  const document = app.library.current.value;
  const { name } = document.scene.value;
  return (
    <label class="scene-name" data-value={name}>
      <input
        key={document.key}
        aria-label="Name of the scene"
        value={name}
        size={1}
        maxLength={MAX_NAME_LENGTH}
        spellcheck={false}
        autocomplete="off"
        enterKeyHint="done"
        onInput={(event) => document.change({ name: event.currentTarget.value })}
        onBlur={() => {
          if (sceneName(name) !== name) document.change({ name: sceneName(name) });
        }}
        onKeyDown={(event) => {
          if (event.key === "Enter" || event.key === "Escape") event.currentTarget.blur();
        }}
      />
    </label>
  );
}

function SaveStatus({ app }: { app: App }) {
  const save = app.library.current.value.save.value;
  const tooltips = {
    untouched: "Your first change saves a copy in this browser",
    saving: undefined,
    saved: "Kept in this browser",
    failed: undefined,
  };
  return (
    <span class="save-status" data-state={save.state} data-tooltip={tooltips[save.state]}>
      {save.state === "untouched" && save.label}
      {save.state === "failed" && "Not saved"}
      {(save.state === "saving" || save.state === "saved") && (
        <>
          <Check aria-hidden />
          <span>Saved</span>
        </>
      )}
    </span>
  );
}

export function TopBar({ app }: { app: App }) {
  const show = (name: DialogName) => () => (app.dialog.value = name);
  const disabled = !app.hasPicture.value;
  return (
    <header class="top-bar">
      <h1 class="brand">
        <img src="icon.svg" alt="" width="22" height="22" />
        <span class="optional">Lepida</span>
      </h1>
      <Button kind="quiet" icon={LayoutGrid} onClick={show("gallery")}>
        <span class="optional">Gallery</span>
      </Button>
      <span class="top-bar-divider" />
      <SceneName app={app} />
      <SaveStatus app={app} />
      <span class="spacer" />
      <IconButton
        class="keyboard-only"
        icon={Keyboard}
        label="Shortcuts"
        shortcut="?"
        onClick={show("shortcuts")}
      />
      <Button icon={Link} onClick={show("share")}>
        <span class="optional">Share</span>
      </Button>
      <Menu
        label="Export"
        class="button primary"
        items={[
          { label: "Picture…", detail: "PNG", icon: Image, disabled, run: show("picture") },
          { label: "Video…", icon: Film, disabled, run: show("video") },
          { label: "3D animation…", detail: "glTF", icon: Box, disabled, run: show("gltf") },
          null,
          {
            label: "Script",
            detail: "Lua",
            icon: FileCode,
            run: () => downloadScript(app.library.scene.peek()),
          },
        ]}
      >
        <Download aria-hidden />
        <span class="optional">Export</span>
        <ChevronDown class="optional" aria-hidden />
      </Menu>
    </header>
  );
}

export function StorageWarning({ app }: { app: App }) {
  const document = app.library.current.value;
  const save = document.save.value;
  if (save.state !== "failed") return null;
  return (
    <div class="storage-warning" role="alert">
      <TriangleAlert aria-hidden />
      <p>
        <strong>This scene is not saved.</strong> {save.reason} Download the script before you close
        this tab.
      </p>
      <Button onClick={() => downloadScript(document.scene.peek())}>Download</Button>
      <Button onClick={() => document.change()}>Try again</Button>
    </div>
  );
}
