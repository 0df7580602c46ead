const DELAY_MS = 450;
const MARGIN = 6;

/** Shows the `data-tooltip` and `data-shortcut` of the element that is hovered or tabbed to. */
export function installTooltips() {
  const tip = document.createElement("div");
  tip.className = "tooltip";
  tip.popover = "manual";
  tip.ariaHidden = "true";
  document.body.append(tip);
  let owner: HTMLElement | null = null;
  let timer = 0;

  function show(element: HTMLElement) {
    if (!element.isConnected || element.ariaExpanded === "true") return;
    tip.textContent = element.dataset["tooltip"] ?? "";
    const shortcut = element.dataset["shortcut"];
    if (shortcut) tip.appendChild(document.createElement("kbd")).textContent = shortcut;
    tip.style.left = "0";
    tip.showPopover();
    const box = element.getBoundingClientRect();
    const left = box.left + (box.width - tip.offsetWidth) / 2;
    const below = box.bottom + MARGIN;
    const fits = below + tip.offsetHeight < innerHeight;
    tip.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - tip.offsetWidth - MARGIN))}px`;
    tip.style.top = `${fits ? below : box.top - tip.offsetHeight - MARGIN}px`;
  }

  function follow(target: EventTarget | null) {
    const element =
      target instanceof Element ? target.closest<HTMLElement>("[data-tooltip]") : null;
    if (element === owner) return;
    owner = element;
    clearTimeout(timer);
    tip.togglePopover(false);
    if (element) timer = window.setTimeout(() => show(element), DELAY_MS);
  }

  addEventListener("pointerover", (event) => {
    if (event.pointerType === "mouse") follow(event.target);
  });
  addEventListener("focusin", ({ target }) => {
    follow(target instanceof Element && target.matches(":focus-visible") ? target : null);
  });
  for (const type of ["pointerdown", "keydown", "focusout", "scroll"]) {
    addEventListener(type, () => follow(null), true);
  }
}
