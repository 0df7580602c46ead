import { Redo2, Undo2 } from "lucide-preact";
import { IconButton } from "../controls/button.tsx";
import type { Studio } from "../studio.ts";
import { historyOf } from "./script_history.ts";

/** They are never `disabled`, which would drop the focus after the last step. */
export function HistoryButtons({ studio }: { studio: Studio }) {
  const { canUndo, canRedo, undo, redo } = historyOf(studio);
  return (
    <span class="history-buttons">
      <IconButton icon={Undo2} label="Undo" aria-disabled={!canUndo.value} onClick={undo} />
      <IconButton icon={Redo2} label="Redo" aria-disabled={!canRedo.value} onClick={redo} />
    </span>
  );
}
