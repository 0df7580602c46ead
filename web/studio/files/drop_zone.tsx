import "./files.css";
import { FileUp } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { App } from "../app.ts";
import { EmptyState } from "../controls/empty_state.tsx";
import { notifyError } from "../page/toasts.tsx";
import { importFiles } from "./import.ts";

const MAX_FILES = 256;

/** Adds the files in a folder and its subfolders, but not hidden ones. */
async function collect(entry: FileSystemEntry, files: File[]): Promise<void> {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) {
    files.push(await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)));
    if (files.length > MAX_FILES) throw new Error(`That is more than ${MAX_FILES} files.`);
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return;
    for (const child of batch) await collect(child, files);
  }
}

async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  // The items can be read only during the event.
  const items = [...transfer.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  const files: File[] = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await collect(entry, files);
    else if (file) files.push(file);
  }
  return files;
}

/** Takes the files that are dropped anywhere on the page. */
export function DropZone({ app }: { app: App }) {
  // Entering a child comes before leaving its parent, so these are counted.
  const [depth, setDepth] = useState(0);

  useEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The editor would otherwise paste the file's text.
      event.stopPropagation();
      event.preventDefault();
      if (event.type === "dragenter") setDepth((count) => count + 1);
      if (event.type === "dragleave") setDepth((count) => Math.max(0, count - 1));
      if (event.type !== "drop") return;
      setDepth(0);
      if (app.dialog.peek() === "gallery") app.dialog.value = null;
      if (app.dialog.peek() !== null) return;
      droppedFiles(event.dataTransfer)
        .then((files) => importFiles(app, files))
        .catch(notifyError);
    }
    const controller = new AbortController();
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: controller.signal });
    }
    return () => controller.abort();
  }, [app]);

  if (depth === 0) return null;
  return (
    <div class="drop-zone">
      <EmptyState icon={FileUp} title="Drop it here">
        Models and pictures join this scene. A Lua script opens as a new one. Nothing leaves your
        device.
      </EmptyState>
    </div>
  );
}
