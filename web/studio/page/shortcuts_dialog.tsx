import type { App } from "../app.ts";
import { Dialog } from "../controls/dialog.tsx";
import { MODIFIER, SHORTCUTS } from "./shortcuts.ts";

type Row = [help: string, ...keys: string[]];

const GROUPS: [string, Row[]][] = [
  [
    "On the picture",
    [
      ["Orbit", "Drag", "Arrows"],
      ["Pan", "Shift + drag", "Shift + arrows"],
      ["Zoom", "Wheel", "+", "−"],
      ["Select", "Click", "Enter"],
      ["Select nothing", "Esc"],
    ],
  ],
  ...Object.entries(SHORTCUTS).map(([title, shortcuts]): [string, Row[]] => [
    title,
    shortcuts.map(({ help, key, shown = key.toUpperCase(), modified }) => [
      help,
      modified ? `${MODIFIER} + ${shown}` : shown,
    ]),
  ]),
  [
    "In the editor",
    [
      ["Complete", "Ctrl + Space"],
      ["Help for a word", "F1"],
      ["Find and replace", `${MODIFIER} + F`],
      ["Comment", `${MODIFIER} + /`],
      ["Leave the editor", "Esc, then Tab"],
    ],
  ],
];

export function ShortcutsDialog({ app }: { app: App }) {
  return (
    <Dialog title="Shortcuts" class="shortcuts" onClose={() => (app.dialog.value = null)}>
      <div class="dialog-body">
        {GROUPS.map(([title, rows]) => (
          <section key={title}>
            <h3 class="section-label">{title}</h3>
            <dl>
              {rows.map(([help, ...keys]) => (
                <div key={help}>
                  <dt>{help}</dt>
                  <dd>
                    {keys.map((key) => (
                      <kbd key={key}>{key}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
      <footer class="dialog-footer">
        <span class="spacer">Single keys work when you are not typing.</span>
        <a href="licenses.txt" target="_blank">
          Licences
        </a>
      </footer>
    </Dialog>
  );
}
