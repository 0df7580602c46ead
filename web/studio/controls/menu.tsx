import { Check, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useRef, useState } from "preact/hooks";

export interface MenuItem {
  label: string;
  icon?: LucideIcon;
  /** Faint text at the end of the row. */
  detail?: string;
  /** Makes it a checkable item. */
  checked?: boolean;
  disabled?: boolean;
  run: () => void;
}

interface MenuProps {
  label: string;
  /** The class of the button that opens it. */
  class: string;
  /** A string is a heading, and null a separator. */
  items: readonly (MenuItem | string | null)[];
  children: ComponentChildren;
}

const MARGIN = 6;

function place(menu: HTMLElement, anchor: DOMRect) {
  const fitsBelow = anchor.bottom + menu.offsetHeight + 2 * MARGIN < innerHeight;
  const top = fitsBelow ? anchor.bottom + MARGIN : anchor.top - menu.offsetHeight - MARGIN;
  const left = anchor.left < innerWidth / 3 ? anchor.left : anchor.right - menu.offsetWidth;
  menu.style.top = `${Math.max(MARGIN, top)}px`;
  menu.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - menu.offsetWidth - MARGIN))}px`;
}

function enabledItems(menu: HTMLElement | null): HTMLElement[] {
  return [...(menu?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];
}

/** A button that opens a menu. */
export function Menu({ label, class: buttonClass, items, children }: MenuProps) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState(false);

  // The popover's own toggle event comes a task later, after it was painted in the wrong place.
  function onClick(event: MouseEvent) {
    event.preventDefault();
    if (!menu.current || !button.current) return;
    menu.current.togglePopover();
    place(menu.current, button.current.getBoundingClientRect());
    enabledItems(menu.current)[0]?.focus();
  }

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    if (event.key === "Tab") menu.current?.hidePopover();
    const rows = enabledItems(menu.current);
    const index = rows.findIndex((row) => row === document.activeElement);
    const moves: Record<string, number> = {
      ArrowUp: index - 1,
      ArrowDown: (index + 1) % rows.length,
      Home: 0,
      End: -1,
    };
    const move = moves[event.key];
    if (move === undefined) return;
    event.preventDefault();
    rows.at(move)?.focus();
  }

  function row(item: MenuItem | string | null) {
    if (item === null) return <hr />;
    if (typeof item === "string") return <div class="section-label">{item}</div>;
    const Icon = item.checked ? Check : item.icon;
    return (
      <button
        type="button"
        role={item.checked === undefined ? "menuitem" : "menuitemcheckbox"}
        aria-checked={item.checked}
        disabled={item.disabled}
        tabIndex={-1}
        onClick={() => {
          menu.current?.hidePopover();
          item.run();
        }}
      >
        {Icon ? <Icon aria-hidden /> : <span class="lucide" />}
        <span class="spacer">{item.label}</span>
        {item.detail && <span class="menu-detail">{item.detail}</span>}
      </button>
    );
  }

  return (
    <>
      <button
        ref={button}
        type="button"
        class={buttonClass}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        data-tooltip={buttonClass.includes("primary") ? undefined : label}
        popovertarget={id}
        onClick={onClick}
      >
        {children}
      </button>
      <div
        ref={menu}
        id={id}
        class="menu"
        popover="auto"
        role="menu"
        aria-label={label}
        onKeyDown={onKeyDown}
        onToggle={() => setOpen(menu.current?.matches(":popover-open") ?? false)}
      >
        {items.map(row)}
      </div>
    </>
  );
}
