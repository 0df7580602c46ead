import type { LucideIcon } from "lucide-preact";
import type { ComponentProps } from "preact";

type NativeProps = Omit<ComponentProps<"button">, "class" | "icon"> & { class?: string };

export interface ButtonProps extends NativeProps {
  kind?: "primary" | "quiet" | "danger";
  icon?: LucideIcon;
}

export function Button({ kind, icon: Icon, class: extra, children, ...rest }: ButtonProps) {
  return (
    <button type="button" class={["button", kind, extra].filter(Boolean).join(" ")} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export interface IconButtonProps extends NativeProps {
  icon: LucideIcon;
  /** The accessible name, and the tooltip. */
  label: string;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  class: extra,
  ...rest
}: IconButtonProps) {
  return (
    <button
      type="button"
      class={extra ? `icon-button ${extra}` : "icon-button"}
      aria-label={label}
      data-tooltip={label}
      data-shortcut={shortcut}
      {...rest}
    >
      <Icon aria-hidden />
    </button>
  );
}
