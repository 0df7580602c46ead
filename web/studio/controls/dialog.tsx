import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "./button.tsx";

interface DialogProps {
  title: string;
  class?: string;
  /** Called on Escape, the close button or a click outside. It should unmount the dialog. */
  onClose: () => void;
  /** Ignores a click outside, which could end a long job by accident. */
  sticky?: boolean;
  /** Controls beside the title. */
  header?: ComponentChildren;
  children: ComponentChildren;
}

/** A modal dialog that is open for as long as it is mounted. */
export function Dialog({ title, class: extra, onClose, sticky, header, children }: DialogProps) {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    (dialog?.querySelector<HTMLElement>("[autofocus]") ?? dialog)?.focus();
    // Closing before removal returns the focus to where it was.
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={element}
      class={`dialog ${extra ?? ""}`}
      aria-labelledby={titleId}
      tabIndex={-1}
      onCancel={(event) => {
        // A file input's cancel event bubbles.
        if (event.target !== element.current) return;
        event.preventDefault();
        onClose();
      }}
      onPointerDown={(event) => {
        if (event.target === element.current && !sticky) onClose();
      }}
    >
      <div class="dialog-frame">
        <header class="dialog-header">
          <h2 id={titleId} class="truncate">
            {title}
          </h2>
          {header}
          <IconButton icon={X} label="Close" onClick={onClose} />
        </header>
        {children}
      </div>
    </dialog>
  );
}
