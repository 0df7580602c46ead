import {
  Aperture,
  Box,
  CloudFog,
  CloudSun,
  Globe,
  Lightbulb,
  type LucideIcon,
  Sparkles,
  Sun,
  Video,
} from "lucide-preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { InspectorModel } from "./model.ts";

const ICONS: Readonly<Record<string, LucideIcon>> = {
  scene: Globe,
  camera: Video,
  sky: CloudSun,
  fog: CloudFog,
  post: Aperture,
  particles: Sparkles,
  "light.sun": Sun,
  "light.point": Lightbulb,
};

function NodeIcon({ type }: { type: string }) {
  const Icon = ICONS[type] ?? Box;
  return <Icon aria-hidden />;
}

export function NodeList({ model }: { model: InspectorModel }) {
  const { engine } = model.studio;
  const nodes = model.nodes.value;
  const selected = nodes.findIndex((node) => node.id === model.node.value);
  const prefix = useId();
  const list = useRef<HTMLUListElement>(null);

  useLayoutEffect(() => {
    list.current?.children[selected]?.scrollIntoView({ block: "nearest" });
  }, [selected, model.isVisible.value]);

  function onKeyDown(event: KeyboardEvent) {
    const moves: Record<string, number> = {
      ArrowUp: selected - 1,
      ArrowDown: selected + 1,
      Home: 0,
      End: nodes.length - 1,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const node = nodes[moves[event.key]];
    if (node) engine.select(node.id);
  }

  return (
    <ul
      ref={list}
      class="node-list"
      hidden={nodes.length === 0}
      role="listbox"
      aria-label="Nodes"
      aria-activedescendant={selected < 0 ? undefined : prefix + selected}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {nodes.map(({ id, label, type, line }, index) => (
        <li
          key={id}
          id={prefix + index}
          role="option"
          aria-selected={index === selected}
          onClick={() => engine.select(id)}
        >
          <NodeIcon type={type} />
          <span class="truncate">{label}</span>
          <span class="node-type">{type !== label ? type : line && `line ${line}`}</span>
        </li>
      ))}
    </ul>
  );
}

/** Takes the list's place where the panel is short, as on a phone. */
export function NodeSelect({ model }: { model: InspectorModel }) {
  const { engine } = model.studio;
  return (
    <select
      class="choice node-select"
      aria-label="Node"
      value={model.node.value}
      onChange={(event) => engine.select(event.currentTarget.value)}
    >
      {model.nodes.value.map(({ id, label }) => (
        <option key={id} value={id}>
          {label}
        </option>
      ))}
    </select>
  );
}
