// Which scene the page opens: the one that its URL names, or else the user's last.
import { EXAMPLE_PREFIX, openExample } from "../gallery/examples.ts";
import { notify, notifyError } from "../page/toasts.tsx";
import type { Library } from "./library.ts";
import { decodeLink, LINK_PREFIX } from "./link.ts";
import { listNames } from "./scene.ts";

/** Returns whether the URL named a scene that could be opened. */
export async function openFragment(library: Library): Promise<boolean> {
  const fragment = location.hash;
  try {
    if (fragment.startsWith(EXAMPLE_PREFIX)) {
      await openExample(library, fragment.slice(EXAMPLE_PREFIX.length));
      return true;
    }
    if (fragment.startsWith(LINK_PREFIX)) {
      const { scene, missing } = await decodeLink(fragment);
      library.openUntouched(scene, "From a link", fragment);
      if (missing.length > 0) {
        notify(
          `This link came without ${listNames(missing)}. Ask for the files, and drop them in.`,
          {
            lasting: true,
          },
        );
      }
      return true;
    }
  } catch (error) {
    history.replaceState(null, "", location.pathname + location.search);
    notifyError(error);
  }
  return false;
}

export async function openLatestOrWelcome(library: Library): Promise<void> {
  if (!(await library.openLatest())) await openExample(library, "welcome", "");
}

export async function openAtStart(library: Library): Promise<void> {
  const last = await library.recover();
  if (await openFragment(library)) return;
  if (last !== undefined && (await library.open(last).catch(() => false))) return;
  await openLatestOrWelcome(library);
}
