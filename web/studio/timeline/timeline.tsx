import "./timeline.css";
import { useComputed, useSignal } from "@preact/signals";
import { Pause, Play, SkipBack, StepBack, StepForward } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { App } from "../app.ts";
import { IconButton } from "../controls/button.tsx";
import { Menu } from "../controls/menu.tsx";
import type { Playback } from "../engine/protocol.ts";
import { formatTime } from "../page/format.ts";
import { SPEEDS } from "./speeds.ts";

const MIN_LABEL_SPACING = 56;
const LABEL_STEPS = [0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const KEY_SECONDS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

/** A loop's time wraps, except at its very end, where the playhead can be dragged to. */
function trackTime({ time, loop }: Playback): number {
  return loop && time > loop ? time % loop : time;
}

function Ruler({ duration, width }: { duration: number; width: number }) {
  const least = (duration * MIN_LABEL_SPACING) / Math.max(width, 1);
  const step = LABEL_STEPS.find((seconds) => seconds >= least) ?? Math.ceil(least / 3600) * 3600;
  const count = Math.ceil((duration - least / 2) / step);
  return (
    <div class="ruler" aria-hidden style={{ "--tick": `${(20 * step) / duration}%` }}>
      {Array.from({ length: count }, (_, index) => {
        const time = Number((index * step).toFixed(2));
        return (
          <span key={index} style={{ left: `${(100 * time) / duration}%` }}>
            {duration > 90 ? formatTime(time).slice(0, -3) : `${time}s`}
          </span>
        );
      })}
    </div>
  );
}

function Track({ app }: { app: App }) {
  const { engine } = app;
  const element = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  // The playhead follows the pointer at once, however long the seek takes, and the scale holds.
  const drag = useSignal<{ time: number; duration: number; resume: boolean } | null>(null);
  // Where keys have asked to go, until it is reached, so that quick presses add up.
  const keyed = useRef<number | null>(null);
  const playback = app.state.playback.value;
  const arrived = Math.abs(playback.time - (keyed.current ?? 0)) < 1 / playback.stepRate;
  if (arrived || playback.playing || drag.value) keyed.current = null;
  const { time, duration } = drag.value ?? { ...playback, time: trackTime(playback) };

  useEffect(() => {
    const observer = new ResizeObserver(() => (width.value = element.current?.offsetWidth ?? 0));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [width]);

  function follow({ clientX }: PointerEvent) {
    const box = element.current?.getBoundingClientRect();
    if (!drag.value || !box) return;
    const fraction = Math.max(0, Math.min(1, (clientX - box.left) / box.width));
    const wanted = Math.round(fraction * duration * playback.stepRate) / playback.stepRate;
    drag.value = { ...drag.value, time: wanted };
    engine.seek(wanted);
  }

  function onPointerDown(event: PointerEvent) {
    if (event.button !== 0 || drag.value) return;
    element.current?.setPointerCapture(event.pointerId);
    drag.value = { time, duration, resume: playback.playing };
    engine.pause();
    follow(event);
  }

  function onRelease() {
    if (drag.value?.resume) engine.play();
    drag.value = null;
  }

  function onKeyDown(event: KeyboardEvent) {
    const ends: Record<string, number> = { Home: 0, End: duration };
    const seconds = KEY_SECONDS[event.key];
    const from = keyed.current ?? time;
    const wanted = seconds ? from + seconds * (event.shiftKey ? 10 : 1) : ends[event.key];
    if (wanted === undefined) return;
    event.preventDefault();
    keyed.current = Math.max(0, wanted);
    engine.seek(keyed.current);
  }

  return (
    <div
      ref={element}
      class="track"
      role="slider"
      tabIndex={0}
      aria-label="Time"
      aria-valuemin={0}
      aria-valuemax={duration}
      // Screen readers speak each change, so there are few of them while it plays.
      aria-valuenow={playback.playing ? Math.floor(time) : Number(time.toFixed(3))}
      style={{ "--played": `${Math.min(100, (100 * time) / duration)}%` }}
      onPointerDown={onPointerDown}
      onPointerMove={follow}
      onLostPointerCapture={onRelease}
      onKeyDown={onKeyDown}
      onBlur={() => (keyed.current = null)}
    >
      <Ruler duration={duration} width={width.value} />
      <div class="playhead" />
    </div>
  );
}

export function Timeline({ app }: { app: App }) {
  const { engine } = app;
  const { playback } = app.state;
  const playing = useComputed(() => playback.value.playing).value;
  const speed = useComputed(() => playback.value.speed).value;
  const live = useComputed(() => playback.value.live).value;
  const clock = useComputed(() => formatTime(trackTime(playback.value)));

  return (
    <div class="timeline" role="group" aria-label="Timeline" inert={!app.hasPicture.value}>
      <div class="transport">
        <IconButton
          class="to-start"
          icon={SkipBack}
          label="Go to the start"
          shortcut="0"
          onClick={() => engine.seek(0)}
        />
        <IconButton
          class="step"
          icon={StepBack}
          label="Step back"
          shortcut=","
          disabled={live}
          onClick={() => engine.step(-1)}
        />
        <IconButton
          class="play"
          icon={playing ? Pause : Play}
          label={playing ? "Pause" : "Play"}
          shortcut="Space"
          onClick={() => app.togglePlaying()}
        />
        <IconButton
          class="step"
          icon={StepForward}
          label="Step forward"
          shortcut="."
          onClick={() => engine.step(1)}
        />
      </div>
      <span class="clock">{clock}</span>
      {live ? (
        <p class="live truncate">This scene is live, so it can only go forward.</p>
      ) : (
        <Track app={app} />
      )}
      <Menu
        label="Speed"
        class="button quiet speed"
        items={SPEEDS.map((each) => ({
          label: `${each}×`,
          checked: each === speed,
          run: () => engine.setSpeed(each),
        }))}
      >
        {speed}×
      </Menu>
    </div>
  );
}
