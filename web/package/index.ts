export { LuaError, RuntimeDeadError, UnsupportedError } from "../runtime/errors.ts";
export type { Json } from "../runtime/values.ts";
export type { SceneOptions } from "./options.ts";
export { play, type Player, type PlayOptions } from "./player.ts";
export type { Files, Source } from "./sources.ts";
