import { Activity } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { App } from "../app.ts";
import type { FrameStats } from "../engine/protocol.ts";
import { formatBytes, formatCount } from "../page/format.ts";

const SAMPLES = 48;

function FrameGraph({ times }: { times: number[] }) {
  const top = 1.2 * Math.max(1000 / 60, ...times);
  const first = SAMPLES - times.length;
  const bars = times.map((ms, index) => `M${first + index + 0.5} 1V${1 - ms / top}`);
  return (
    <svg class="frame-graph" viewBox={`0 0 ${SAMPLES} 1`} preserveAspectRatio="none" aria-hidden>
      <path d={bars.join("")} />
    </svg>
  );
}

function Details({ app, stats }: { app: App; stats: FrameStats }) {
  const [times, setTimes] = useState<number[]>([]);
  useEffect(
    () =>
      app.state.stats.subscribe((latest) => {
        if (latest) setTimes((earlier) => [...earlier, latest.frameMs].slice(-SAMPLES));
      }),
    [app],
  );
  const rows = {
    Frame: `${stats.frameMs.toFixed(1)} ms`,
    Simulation: `${stats.stepMs.toFixed(1)} ms`,
    Particles: formatCount(stats.particles),
    Triangles: formatCount(stats.triangles),
    "Draw calls": formatCount(stats.drawCalls),
    Resolution: `${stats.width} × ${stats.height}`,
    Quality: stats.reduced ? "Lowered" : "Full",
    Memory: formatBytes(stats.memoryBytes),
  };
  return (
    <div class="statistics-details">
      <FrameGraph times={times} />
      <dl>
        {Object.entries(rows).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}

export function Statistics({ app }: { app: App }) {
  const stats = app.state.stats.value;
  const open = app.layout.statsOpen;
  if (!stats) return null;
  return (
    <div class="overlay statistics">
      <button
        type="button"
        class="button quiet"
        aria-label="Frame statistics"
        aria-expanded={open.value}
        data-tooltip="Frame statistics"
        data-shortcut="O"
        onClick={() => (open.value = !open.value)}
      >
        <Activity aria-hidden />
        <b>{stats.fps > 0 ? `${Math.max(1, Math.round(stats.fps))} fps` : "Paused"}</b>
        {stats.particles > 0 && !open.value && (
          <span class="optional">{formatCount(stats.particles)} particles</span>
        )}
      </button>
      {open.value && <Details app={app} stats={stats} />}
    </div>
  );
}
