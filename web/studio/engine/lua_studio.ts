// Calls scripts/lepida/studio.lua, and checks what it returns.
import * as v from "valibot";
import type { Argument, Runtime } from "../../runtime/runtime.ts";
import type { ScriptEdit, TextChange } from "./protocol.ts";

export const MODULE = "lepida.studio";
const BROKEN = "The script has changed Lua in a way that the studio cannot work with.";

export class LuaStudio {
  readonly runtime: Runtime;

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  request<T>(schema: v.GenericSchema<unknown, T>, name: string, ...values: Argument[]): T {
    const result = v.safeParse(schema, this.runtime.call(MODULE, "request", name, ...values), {
      abortEarly: true,
    });
    if (!result.success) throw new Error(`${BROKEN} (${v.getDotPath(result.issues[0]) ?? name})`);
    return result.output;
  }

  requestBytes(length: number, name: string, ...values: Argument[]): Uint8Array<ArrayBuffer> {
    const bytes = this.runtime.callBytes(MODULE, "request", name, ...values);
    if (bytes.length !== length) throw new Error(BROKEN);
    return bytes;
  }

  /** Returns a file that Lua has written, and removes it. */
  takeFile(path: string, type: string): Blob {
    const blob = new Blob([this.runtime.readFile(path)], { type });
    this.runtime.removeFile(path);
    return blob;
  }
}

/** Applies changes whose offsets count the bytes of UTF-8 from 1, as Lua's do. */
export function toScriptEdit(source: string, inBytes: readonly TextChange[]): ScriptEdit {
  const bytes = new TextEncoder().encode(source);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let previous = 1;
  const convert = (offset: number): number => {
    if (offset < previous || offset > bytes.length + 1) throw new Error(BROKEN);
    previous = offset;
    return decoder.decode(bytes.subarray(0, offset - 1)).length;
  };
  const changes = inBytes.map(({ from, to, insert }) => ({
    from: convert(from),
    to: convert(to),
    insert,
  }));
  const edited = changes.reduceRight(
    (text, { from, to, insert }) => text.slice(0, from) + insert + text.slice(to),
    source,
  );
  return { changes, source: edited };
}
