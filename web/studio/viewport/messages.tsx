// What the viewport says about the engine and the script.
import {
  CircleAlert,
  CirclePause,
  Download,
  FileX,
  MonitorOff,
  Play,
  RotateCw,
  Square,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { App } from "../app.ts";
import { Button } from "../controls/button.tsx";
import { EmptyState } from "../controls/empty_state.tsx";
import { downloadScript } from "../export/download.ts";
import { MODIFIER } from "../page/shortcuts.ts";

function coverContent(app: App): ComponentChildren {
  const status = app.state.status.value;
  const phase = app.runner.phase.value;
  if (status.state === "unsupported" || status.state === "failed") {
    const failed = status.state === "failed";
    const actions = (
      <>
        {failed && (
          <Button kind="primary" icon={RotateCw} onClick={() => app.runner.restart()}>
            Try again
          </Button>
        )}
        <Button icon={Download} onClick={() => downloadScript(app.library.scene.peek())}>
          Download the script
        </Button>
      </>
    );
    return (
      <EmptyState
        icon={MonitorOff}
        title={failed ? "The picture has stopped" : "This browser cannot draw the picture"}
        actions={actions}
      >
        {status.message}
        <br />
        You can still edit, share and download the script.
      </EmptyState>
    );
  }
  if (phase === "held") {
    const run = (
      <Button kind="primary" icon={Play} onClick={() => app.run()}>
        Run it
      </Button>
    );
    return (
      <EmptyState icon={CirclePause} title="This script did not finish last time" actions={run}>
        It has not been started, so that you can look it over first.
      </EmptyState>
    );
  }
  if (phase === "broken") {
    const run = (
      <Button icon={RotateCw} onClick={() => app.run()}>
        Run again
      </Button>
    );
    return (
      <EmptyState icon={FileX} title="Nothing to show yet" actions={run}>
        The picture appears as soon as the script runs without an error.
      </EmptyState>
    );
  }
  if (phase === "opening") {
    return (
      <div class="loading">
        <img src="icon.svg" alt="" width="36" height="36" />
        {status.state === "starting" ? "Starting…" : "Building the scene…"}
      </div>
    );
  }
  return null;
}

/** Takes the picture's place while there is none. */
export function Cover({ app }: { app: App }) {
  return (
    <div class="cover" role="status">
      {coverContent(app)}
    </div>
  );
}

function StatusBanner({ app }: { app: App }) {
  const status = app.state.status.value;
  if (status.state === "recovering") {
    return (
      <div class="overlay banner">
        <span class="spinner" />
        <p>{status.message}</p>
      </div>
    );
  }
  if (status.state !== "busy" && status.state !== "seeking") return null;
  return (
    <div class="overlay banner">
      <span class="spinner" />
      {status.state === "seeking" ? (
        <p>
          Simulating… <span aria-hidden>{Math.round(100 * status.progress)}%</span>
        </p>
      ) : (
        <>
          <p>The script is still running.</p>
          <Button
            kind="primary"
            icon={Square}
            data-tooltip="Stop the script"
            data-shortcut={`${MODIFIER} + .`}
            onClick={() => app.runner.stop()}
          >
            Stop
          </Button>
        </>
      )}
    </div>
  );
}

function ErrorBanner({ app }: { app: App }) {
  const error = app.state.error.value;
  if (!error || app.runner.phase.value === "opening") return null;
  const { message, line, phase } = error;
  const consequence = phase === "play" ? "Playback is paused." : "Showing the last scene that ran.";
  return (
    <div class="overlay banner error-banner">
      <CircleAlert aria-hidden />
      <div>
        <pre>{message}</pre>
        {app.hasPicture.value && <p>{consequence}</p>}
      </div>
      {line !== undefined && <Button onClick={() => app.reveal(line)}>Line {line}</Button>}
    </div>
  );
}

export function Banners({ app }: { app: App }) {
  return (
    <div class="banners" role="status">
      <StatusBanner app={app} />
      <ErrorBanner app={app} />
    </div>
  );
}
