import "./files.css";
import { useComputed } from "@preact/signals";
import {
  ArrowLeft,
  Box,
  Download,
  File,
  FileCode,
  FileUp,
  Image,
  Plus,
  Trash2,
} from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { App } from "../app.ts";
import { Button, IconButton } from "../controls/button.tsx";
import { EmptyState } from "../controls/empty_state.tsx";
import { keepFocus } from "../controls/keep_focus.ts";
import { decodeText, extension, MAX_TEXT_BYTES } from "../documents/scene.ts";
import { TextEditor } from "../editor/text_editor.tsx";
import { download } from "../export/download.ts";
import { formatBytes } from "../page/format.ts";
import { notify, notifyError } from "../page/toasts.tsx";
import { addToScript, changeFiles, chooseFiles } from "./import.ts";
import { kindOf, mentions } from "./kinds.ts";

const ICONS = { model: Box, picture: Image, code: FileCode, other: File };
const PREVIEW_TYPES = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
]);

interface FileProps {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

function editableText(name: string, bytes: Uint8Array): string | null {
  return kindOf(name) === "code" && bytes.length <= MAX_TEXT_BYTES ? decodeText(bytes) : null;
}

function Preview({ name, bytes }: FileProps) {
  const [url, setUrl] = useState("");
  useEffect(() => {
    const type = PREVIEW_TYPES.get(extension(name));
    const made = type ? URL.createObjectURL(new Blob([bytes], { type })) : "";
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [name, bytes]);
  const Icon = ICONS[kindOf(name)];
  return (
    <span class="file-preview">
      {url ? (
        <img src={url} alt="" loading="lazy" onError={() => setUrl("")} />
      ) : (
        <Icon aria-hidden />
      )}
    </span>
  );
}

function FileRow({ app, name, bytes, onEdit }: FileProps & { app: App; onEdit: () => void }) {
  const kind = kindOf(name);
  const usable = (kind === "model" || kind === "picture") && !mentions(app.source.value, name);

  async function use() {
    const added = await addToScript(app, name);
    notify(added ? `Added ${name} to the scene.` : `A model already uses ${name}.`);
  }

  function remove() {
    const undo = changeFiles(app.library.current.peek(), [[name, undefined]]);
    notify(`Removed ${name}.`, { undo, lasting: true });
  }

  return (
    <li class="file-row">
      <Preview name={name} bytes={bytes} />
      <div class="file-text">
        <div class="truncate">{name}</div>
        <div class="file-size">{formatBytes(bytes.length)}</div>
      </div>
      {usable && (
        <Button
          aria-label={`Use ${name}`}
          disabled={!app.hasPicture.value}
          onClick={() => void use().catch(notifyError)}
        >
          Use
        </Button>
      )}
      {editableText(name, bytes) !== null && (
        <Button aria-label={`Edit ${name}`} onClick={onEdit}>
          Edit
        </Button>
      )}
      <IconButton
        icon={Download}
        label={`Download ${name}`}
        onClick={() => download(name, bytes)}
      />
      <IconButton icon={Trash2} label={`Remove ${name}`} onClick={remove} />
    </li>
  );
}

function FileEditor({
  app,
  name,
  text,
  onClose,
}: {
  app: App;
  name: string;
  text: string;
  onClose: () => void;
}) {
  function onChange(changed: string) {
    changeFiles(app.library.current.peek(), [[name, new TextEncoder().encode(changed)]]);
  }
  return (
    <>
      <header class="file-header">
        <IconButton icon={ArrowLeft} label="Back to the files" onClick={onClose} />
        <span class="truncate">{name}</span>
      </header>
      <TextEditor name={name} value={text} onChange={onChange} />
    </>
  );
}

function ListOrEditor({ app }: { app: App }) {
  const files = useComputed(() => app.library.scene.value.files).value;
  const [edited, setEdited] = useState({ documentId: "", name: "" });
  const documentId = app.documentId.value;
  const editedBytes = edited.documentId === documentId ? files.get(edited.name) : undefined;
  const text = editedBytes ? editableText(edited.name, editedBytes) : null;
  if (text !== null) {
    return (
      <FileEditor
        app={app}
        name={edited.name}
        text={text}
        onClose={() => setEdited({ documentId, name: "" })}
      />
    );
  }
  const add = (
    <Button icon={Plus} onClick={() => chooseFiles(app)}>
      Add files…
    </Button>
  );
  if (files.size === 0) {
    return (
      <EmptyState icon={FileUp} title="No files yet" actions={add}>
        Drop a model or a picture anywhere on the page to use it. It stays on your device.
      </EmptyState>
    );
  }
  const sorted = [...files].toSorted(([a], [b]) => a.localeCompare(b));
  return (
    <>
      <ul class="file-list">
        {sorted.map(([name, bytes]) => (
          <FileRow
            key={name}
            app={app}
            name={name}
            bytes={bytes}
            onEdit={() => setEdited({ documentId, name })}
          />
        ))}
      </ul>
      <footer class="file-footer">
        <span>The script reads these by name.</span>
        {add}
      </footer>
    </>
  );
}

export function FileList({ app }: { app: App }) {
  const root = useRef<HTMLDivElement>(null);
  useEffect(() => (root.current ? keepFocus(root.current) : undefined), []);
  return (
    <div ref={root} class="files">
      <ListOrEditor app={app} />
    </div>
  );
}
