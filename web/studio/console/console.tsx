import {
  ChevronRight,
  CircleX,
  Eraser,
  type LucideIcon,
  Square,
  TriangleAlert,
} from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Button, IconButton } from "../controls/button.tsx";
import type { Studio } from "../studio.ts";
import { type Line, Log } from "./log.ts";
import { Prompt } from "./prompt.ts";
import "./console.css";

const MARKS: Partial<Record<Line["kind"], [LucideIcon, string]>> = {
  entry: [ChevronRight, "Entry"],
  warning: [TriangleAlert, "Warning"],
  error: [CircleX, "Error"],
};

function Mark({ kind }: Pick<Line, "kind">) {
  const [Icon, label] = MARKS[kind] ?? [];
  return Icon ? <Icon role="img" aria-label={label} /> : <span />;
}

function Lines({ studio, log }: { studio: Studio; log: Log }) {
  const error = studio.state.error.value;
  const line = error?.line;
  return (
    <div>
      {log.lines.value.map(({ id, kind, text, count }) => (
        <div key={id} class={`console-line is-${kind}`}>
          <Mark kind={kind} />
          <pre>{text}</pre>
          {count > 1 && <span class="count">×{count}</span>}
        </div>
      ))}
      {error && error.message !== log.lines.value.at(-1)?.text && (
        <div class="console-line is-error">
          <Mark kind="error" />
          <pre>{error.message}</pre>
          {line !== undefined && (
            <button type="button" onClick={() => studio.reveal(line)}>
              line {line}
            </button>
          )}
        </div>
      )}
    </div>
  );
}

/** The REPL, and what the script prints. */
export function Console({ studio }: { studio: Studio }) {
  const { engine } = studio;
  const log = useMemo(() => new Log(), [studio]);
  const prompt = useMemo(() => new Prompt(engine, log), [studio]);
  const host = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    host.current?.append(prompt.view.dom);
    const stops = [
      engine.on("output", (output) => log.add(output)),
      studio.documentId.subscribe(() => log.clear()),
      prompt.running.subscribe(() => scroller.current?.scrollTo(0, 0)),
      () => prompt.view.destroy(),
    ];
    return () => stops.forEach((stop) => stop());
  }, [prompt]);

  // The log is not live, as a script may print in every frame.
  return (
    <div class="console">
      <div
        ref={scroller}
        class="console-log"
        role="log"
        aria-live="off"
        aria-label="Output"
        tabIndex={0}
      >
        <Lines studio={studio} log={log} />
      </div>
      <div class="visually-hidden" aria-live="polite">
        {prompt.result}
      </div>
      <div class="console-prompt">
        <ChevronRight aria-hidden />
        <div ref={host} class="console-input" />
        {prompt.running.value > 0 && studio.state.status.value.state === "busy" && (
          <Button kind="quiet" icon={Square} onClick={() => engine.stop()}>
            Interrupt
          </Button>
        )}
        <IconButton icon={Eraser} label="Clear the console" onClick={() => log.clear()} />
      </div>
    </div>
  );
}
