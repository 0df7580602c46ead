// Keeps what the user is working on in focus and in view.

/** A `ref` for an element that opens under a control. */
export function scrollIntoView(element: Element | null) {
  element?.scrollIntoView({ block: "nearest" });
}

/**
 * When the focused control in `root` is removed, as a reset button is once used, moves the focus
 * to the nearest one that remains. Returns a function that stops this.
 */
export function keepFocus(root: HTMLElement): () => void {
  let chain: Element[] = [];
  const listening = new AbortController();
  const remember = (event: Event) => {
    const path = event.composedPath().filter((target) => target instanceof Element);
    chain = event.type === "focusin" && path.includes(root) ? path : [];
  };
  for (const type of ["focusin", "pointerdown"]) {
    addEventListener(type, remember, { signal: listening.signal, capture: true });
  }
  const observer = new MutationObserver(() => {
    if (chain[0]?.isConnected !== false || document.activeElement !== document.body) return;
    // On a touch screen, a focused text field would bring up the keyboard.
    const controls = matchMedia("(pointer: coarse)").matches ? "button" : "button, input, select";
    const holder = chain.find((element) => element.isConnected && element.querySelector(controls));
    holder?.querySelector<HTMLElement>(controls)?.focus({ preventScroll: true });
  });
  observer.observe(root, { childList: true, subtree: true });
  return () => {
    listening.abort();
    observer.disconnect();
  };
}
