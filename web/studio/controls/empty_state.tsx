import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
  actions?: ComponentChildren;
}

/** Says why an area has nothing in it, and what to do. It centres itself in a flex box. */
export function EmptyState({ icon: Icon, title, children, actions }: EmptyStateProps) {
  return (
    <div class="empty-state">
      <Icon aria-hidden />
      <h3>{title}</h3>
      {children && <p>{children}</p>}
      {actions && <div class="empty-state-actions">{actions}</div>}
    </div>
  );
}
