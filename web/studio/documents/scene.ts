/** Files by name. They all lie in one folder, beside the script. Their bytes are never changed. */
export type Files = ReadonlyMap<string, Uint8Array<ArrayBuffer>>;

/** What the user works on: a script, and the files that it can read. */
export interface Scene {
  readonly name: string;
  readonly source: string;
  readonly files: Files;
}

export const MAX_NAME_LENGTH = 80;
/** The most that a script or another editable file may hold. */
export const MAX_TEXT_BYTES = 1 << 20;

/** Makes any text fit to be a scene's name. */
export function sceneName(text: string): string {
  return (
    text
      .replace(/[\p{Cc}\s]+/gu, " ")
      .trim()
      .slice(0, MAX_NAME_LENGTH) || "Untitled"
  );
}

/** Whether it names a file in the script's folder, and nothing outside it. */
export function isFileName(name: string): boolean {
  return /^[^/\\\p{Cc}]+$/u.test(name) && !/^\.\.?$/.test(name) && name.length <= 200;
}

/** The lower-case extension without its dot, or "". */
export function extension(name: string): string {
  return /\.([^.]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";
}

export function stem(name: string): string {
  return name.replace(/(?<=.)\.[^.]+$/, "");
}

/** Returns null for bytes that are not UTF-8 text. Lines end in "\n", as in the editor. */
export function decodeText(bytes: Uint8Array): string | null {
  if (bytes.includes(0)) return null;
  try {
    return normalizeNewlines(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    return null;
  }
}

export function normalizeNewlines(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

/** Such as "a.png, b.png, c.png and 4 more". */
export function listNames(names: readonly string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
