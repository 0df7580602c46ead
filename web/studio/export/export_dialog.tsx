import "./export.css";
import { CircleAlert, Download, TriangleAlert } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { App } from "../app.ts";
import { Button } from "../controls/button.tsx";
import { Dialog } from "../controls/dialog.tsx";
import type { Engine, JobOptions, SavedFile } from "../engine/protocol.ts";
import { formatBytes, messageOf } from "../page/format.ts";
import { notify } from "../page/toasts.tsx";
import { download, fileNameFor } from "./download.ts";
import { NumberField, Row, SizeFields } from "./fields.tsx";

type Kind = "picture" | "video" | "gltf";

const TEXTS = {
  picture: { title: "Export a picture", about: "A PNG of this instant and view, at full quality." },
  video: {
    title: "Export a video",
    about: "Every frame is drawn from this view at full quality, however long that takes.",
  },
  gltf: {
    title: "Export a 3D animation",
    about: "A binary glTF with the motion baked in, for Blender and game engines.",
  },
};

function save(engine: Engine, kind: Kind, form: FormData, job: JobOptions): Promise<SavedFile> {
  const number = (name: string) => Number(form.get(name));
  const size = { width: number("width"), height: number("height") };
  const span = { start: number("start"), duration: number("duration"), fps: number("fps") };
  if (kind === "picture")
    return engine.savePicture({ ...size, transparent: form.has("transparent") });
  return kind === "video"
    ? engine.saveVideo({ ...size, ...span }, job)
    : engine.saveGltf(span, job);
}

function Settings({ app, kind }: { app: App; kind: Kind }) {
  const { loop, live, time } = app.engine.state.playback;
  const [start] = useState(live ? Math.ceil(time * 100) / 100 : 0);
  return (
    <>
      {kind !== "gltf" && (
        <SizeFields max={kind === "video" ? 4096 : 8192} even={kind === "video"} />
      )}
      {kind === "picture" ? (
        <Row label="Transparent">
          <input
            type="checkbox"
            role="switch"
            class="switch"
            name="transparent"
            aria-label="Transparent background"
          />
        </Row>
      ) : (
        <>
          <Row label="Start">
            <NumberField name="start" label="Start" unit="s" initial={start} min={0} max={86400} />
          </Row>
          <Row label="Duration">
            <NumberField
              name="duration"
              label="Duration"
              unit="s"
              initial={loop ?? 5}
              min={kind === "gltf" ? 0 : 0.01}
              max={600}
            />
          </Row>
          <Row label="Frame rate">
            <NumberField name="fps" label="Frame rate" unit="fps" initial={30} min={1} max={120} />
          </Row>
        </>
      )}
    </>
  );
}

export function ExportDialog({ app, kind }: { app: App; kind: Kind }) {
  const job = useRef<AbortController | null>(null);
  const [progress, setProgress] = useState<number | null>(null);
  const [error, setError] = useState("");
  const [warnings, setWarnings] = useState<string[]>([]);
  const running = progress !== null;
  const close = () => (app.dialog.value = null);
  useEffect(() => () => job.current?.abort(), []);

  async function run(form: FormData) {
    const { signal } = (job.current = new AbortController());
    const scene = app.library.scene.peek();
    setProgress(0);
    setError("");
    setWarnings([]);
    try {
      const onProgress = (fraction: number) => signal.aborted || setProgress(fraction);
      const file = await save(app.engine, kind, form, { signal, onProgress });
      if (signal.aborted) return;
      const name = fileNameFor(scene, file.extension);
      download(name, file.blob);
      notify(`Exported ${name} (${formatBytes(file.blob.size)}).`);
      if (file.warnings.length === 0) close();
      setWarnings(file.warnings);
    } catch (problem) {
      if (signal.aborted) return;
      setError(messageOf(problem));
    }
    setProgress(null);
  }

  function cancel() {
    job.current?.abort();
    if (running) setProgress(null);
    else close();
  }

  return (
    <Dialog title={TEXTS[kind].title} sticky={running} onClose={close}>
      <form
        class="export-form"
        onSubmit={(event) => {
          event.preventDefault();
          if (running) return;
          // The focused control is about to be disabled.
          event.currentTarget.querySelector<HTMLElement>(".cancel")?.focus();
          void run(new FormData(event.currentTarget));
        }}
      >
        <div class="dialog-body">
          <p>{TEXTS[kind].about}</p>
          <fieldset disabled={running}>
            <Settings app={app} kind={kind} />
          </fieldset>
          {error && (
            <div class="note error" role="alert">
              <CircleAlert aria-hidden />
              {error}
            </div>
          )}
          {warnings.map((warning) => (
            <div key={warning} class="note warning" role="alert">
              <TriangleAlert aria-hidden />
              {warning}
            </div>
          ))}
        </div>
        <footer class="dialog-footer">
          {running && (
            <div class="export-progress">
              <progress aria-label="Export" value={progress} />
              {Math.floor(100 * progress)}%
            </div>
          )}
          <Button class="cancel" onClick={cancel}>
            {warnings.length > 0 ? "Done" : "Cancel"}
          </Button>
          <Button kind="primary" type="submit" icon={Download} autofocus disabled={running}>
            Export
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
