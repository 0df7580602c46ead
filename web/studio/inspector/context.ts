import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { TypeInfo } from "../engine/protocol.ts";
import type { InspectorModel } from "./model.ts";

interface Inspecting {
  readonly model: InspectorModel;
  readonly types: readonly TypeInfo[];
  /** While there is a filter, nothing that passes it is folded away. */
  readonly isFiltered: boolean;
}

export const InspectorContext = createContext<Inspecting | undefined>(undefined);

export function useInspector(): Inspecting {
  const inspecting = useContext(InspectorContext);
  if (!inspecting) throw new Error("This component belongs inside the inspector.");
  return inspecting;
}

/** The ids of the help and the error of the row that a control is in, for `aria-describedby`. */
export const Description = createContext<string | undefined>(undefined);
