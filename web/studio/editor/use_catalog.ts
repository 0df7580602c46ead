import { useEffect, useState } from "preact/hooks";
import type { Catalog } from "../engine/protocol.ts";
import type { Studio } from "../studio.ts";

/** Returns the catalog once the engine has started. If it cannot start, the page says why. */
export function useCatalog({ engine, state }: Studio): Catalog | undefined {
  const [catalog, setCatalog] = useState<Catalog>();
  useEffect(() => {
    if (catalog) return undefined;
    return state.status.subscribe((status) => {
      if (status.state === "ready") engine.catalog().then(setCatalog, () => {});
    });
  }, [engine, catalog]);
  return catalog;
}
