import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/overlays.css";
import { render } from "preact";
import { App } from "./app.ts";
import { installTooltips } from "./controls/tooltips.ts";
import { Library } from "./documents/library.ts";
import { openAtStart, openFragment } from "./documents/navigation.ts";
import { Page } from "./page/page.tsx";
import { installShortcuts } from "./page/shortcuts.ts";

declare global {
  interface Window {
    trustedTypes?: {
      createPolicy(name: string, rules: { createScriptURL(url: string): string }): unknown;
    };
  }
}

// With this as the only policy, the browser refuses to parse any string as HTML or to run it.
// The Content-Security-Policy limits the worker's URL to this site.
window.trustedTypes?.createPolicy("default", { createScriptURL: (url) => url });

const library = new Library();
await openAtStart(library);
const app = new App(library);
addEventListener("hashchange", async () => {
  if (await openFragment(library)) app.dialog.value = null;
});
document.getElementById("splash")?.remove();
render(<Page app={app} />, document.body.appendChild(document.createElement("div")));
installShortcuts(app);
installTooltips();
