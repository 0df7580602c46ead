import "./gallery.css";
import { Clapperboard, CloudOff, Copy, FolderOpen, Plus, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { App } from "../app.ts";
import { Button, IconButton } from "../controls/button.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { EmptyState } from "../controls/empty_state.tsx";
import { readThumbnail } from "../documents/database.ts";
import { copyName } from "../documents/document.ts";
import type { SceneSummary } from "../documents/library.ts";
import { openLatestOrWelcome } from "../documents/navigation.ts";
import { chooseFiles } from "../files/import.ts";
import { formatAge } from "../page/format.ts";
import { notifyError } from "../page/toasts.tsx";
import { type Example, exampleTitle, fetchExamples, openExample } from "./examples.ts";

const GONE = "That scene has been deleted in another tab.";

interface CardProps {
  title: string;
  detail: string;
  picture: ComponentChildren;
  current?: boolean;
  onOpen: () => void;
  children?: ComponentChildren;
}

function Card({ title, detail, picture, current, onOpen, children }: CardProps) {
  return (
    <li class="card">
      <button type="button" class="card-button" aria-current={current} onClick={onOpen}>
        <span class="card-picture">{picture}</span>
        <span class="card-title truncate">{title}</span>
        <span class="card-detail">{detail}</span>
      </button>
      {children && <div class="card-actions">{children}</div>}
    </li>
  );
}

/** It is read again when `version` changes. */
function Thumbnail({ id, version }: { id: string; version: number }) {
  const [url, setUrl] = useState("");
  useEffect(() => {
    readThumbnail(id).then(
      (jpeg) => setUrl(jpeg ? URL.createObjectURL(new Blob([jpeg], { type: "image/jpeg" })) : ""),
      () => {},
    );
  }, [id, version]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return url ? <img src={url} alt="" /> : <Clapperboard aria-hidden />;
}

interface SectionProps {
  app: App;
  /** Closes the gallery, and reports the failure of `opening`. */
  leave: (opening: Promise<unknown>) => void;
}

interface OwnScenesProps extends SectionProps {
  scenes: SceneSummary[];
  refresh: () => Promise<void>;
}

function OwnScenes({ app, leave, scenes, refresh }: OwnScenesProps) {
  const { library } = app;
  const [thumbnails, setThumbnails] = useState(0);
  const [doomed, setDoomed] = useState<SceneSummary | null>(null);
  useEffect(() => {
    void app.saveThumbnail().then(() => setThumbnails(1));
  }, [app]);

  async function open(id: string) {
    if (!(await library.open(id))) throw new Error(GONE);
  }

  async function duplicate(id: string) {
    const scene = await library.read(id);
    if (!scene) throw new Error(GONE);
    library.create({ name: copyName(scene.name), source: scene.source, files: scene.files });
  }

  async function remove(id: string) {
    setDoomed(null);
    await library.delete(id);
    if (id === library.current.peek().id) await openLatestOrWelcome(library);
    await refresh();
  }

  if (scenes.length === 0) return null;
  return (
    <section aria-label="Your scenes">
      <h3 class="section-label">Your scenes</h3>
      <ul class="cards">
        {scenes.map((scene) => (
          <Card
            key={scene.id}
            title={scene.name}
            detail={scene.modified ? `Edited ${formatAge(scene.modified)}` : "Not saved"}
            picture={<Thumbnail id={scene.id} version={thumbnails} />}
            current={scene.id === library.current.value.id}
            onOpen={() => leave(open(scene.id))}
          >
            <IconButton
              icon={Copy}
              label={`Duplicate ${scene.name}`}
              onClick={() => leave(duplicate(scene.id))}
            />
            <IconButton
              icon={Trash2}
              label={`Delete ${scene.name}`}
              onClick={() => setDoomed(scene)}
            />
          </Card>
        ))}
      </ul>
      {doomed && (
        <Dialog title="Delete this scene?" onClose={() => setDoomed(null)}>
          <div class="dialog-body">
            <p>
              “{doomed.name}” and its files will be removed from this browser. This cannot be
              undone.
            </p>
          </div>
          <footer class="dialog-footer">
            <Button autofocus onClick={() => setDoomed(null)}>
              Keep it
            </Button>
            <Button
              kind="danger"
              onClick={() => void remove(doomed.id).catch((error) => leave(Promise.reject(error)))}
            >
              Delete
            </Button>
          </footer>
        </Dialog>
      )}
    </section>
  );
}

function Examples({ app, leave }: SectionProps) {
  const [examples, setExamples] = useState<Example[] | Error>([]);
  const load = () => void fetchExamples().then(setExamples, setExamples);
  useEffect(load, []);

  return (
    <section aria-label="Examples">
      <h3 class="section-label">Examples</h3>
      {examples instanceof Error ? (
        <EmptyState
          icon={CloudOff}
          title="No examples"
          actions={<Button onClick={load}>Try again</Button>}
        >
          {examples.message}
        </EmptyState>
      ) : (
        <ul class="cards">
          {examples.map(({ name, description }) => (
            <Card
              key={name}
              title={exampleTitle(name)}
              detail={description}
              picture={<img loading="lazy" src={`gallery/${name}.webp`} alt="" />}
              onOpen={() => leave(openExample(app.library, name))}
            />
          ))}
        </ul>
      )}
    </section>
  );
}

export function Gallery({ app }: { app: App }) {
  const [scenes, setScenes] = useState<SceneSummary[] | null>(null);
  const refresh = async () => setScenes(await app.library.list());
  useEffect(() => void refresh(), []);
  const close = () => (app.dialog.value = null);
  function leave(opening: Promise<unknown>) {
    close();
    opening.catch(notifyError);
  }

  const header = (
    <>
      <Button
        icon={FolderOpen}
        onClick={() => {
          close();
          chooseFiles(app);
        }}
      >
        Open…
      </Button>
      <Button kind="primary" icon={Plus} onClick={() => leave(openExample(app.library, "new"))}>
        New scene
      </Button>
    </>
  );
  return (
    <Dialog title="Gallery" class="gallery" header={header} onClose={close}>
      <div class="dialog-body">
        {scenes && <OwnScenes app={app} leave={leave} scenes={scenes} refresh={refresh} />}
        {scenes && <Examples app={app} leave={leave} />}
      </div>
    </Dialog>
  );
}
