import "./export.css";
import { Check, CircleAlert, Copy, TriangleAlert } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { App } from "../app.ts";
import { Button } from "../controls/button.tsx";
import { Dialog } from "../controls/dialog.tsx";
import { encodeLink } from "../documents/link.ts";
import { listNames } from "../documents/scene.ts";
import { messageOf } from "../page/format.ts";

export function ShareDialog({ app }: { app: App }) {
  const field = useRef<HTMLInputElement>(null);
  const [link, setLink] = useState({ url: "", missing: [] as string[] });
  const [error, setError] = useState("");
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    encodeLink(app.library.scene.peek()).then(
      ({ fragment, missing }) =>
        setLink({ url: location.origin + location.pathname + fragment, missing }),
      (problem) => setError(messageOf(problem)),
    );
  }, [app]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(link.url);
      setCopied(true);
    } catch {
      field.current?.select();
      setError(
        "The browser does not let this page copy. The link is selected, so copy it yourself.",
      );
    }
  }

  return (
    <Dialog title="Share a link" onClose={() => (app.dialog.value = null)}>
      <div class="dialog-body">
        <p>
          The link holds the script as it is now. Nothing is uploaded, and whoever opens it gets a
          copy of their own.
        </p>
        <div class="share-link">
          <input
            ref={field}
            class="field"
            aria-label="Link"
            readOnly
            value={link.url}
            onFocus={(event) => event.currentTarget.select()}
          />
          <Button
            kind="primary"
            icon={copied ? Check : Copy}
            autofocus
            aria-live="polite"
            onClick={() => link.url && void copy()}
          >
            {copied ? "Copied" : "Copy"}
          </Button>
        </div>
        {link.missing.length > 0 && (
          <div class="note warning">
            <TriangleAlert aria-hidden />
            The link does not include {listNames(link.missing)}. Send models and pictures
            separately.
          </div>
        )}
        {error && (
          <div class="note error" role="alert">
            <CircleAlert aria-hidden />
            {error}
          </div>
        )}
      </div>
    </Dialog>
  );
}
