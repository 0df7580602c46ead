import type { Engine } from "../engine/protocol.ts";

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];

export function changeSpeed(engine: Engine, direction: 1 | -1): void {
  const { speed } = engine.state.playback;
  const next = direction > 0 ? SPEEDS.find((s) => s > speed) : SPEEDS.findLast((s) => s < speed);
  if (next) engine.setSpeed(next);
}
