// The JavaScript that scripts/tools/build-web generates.
declare module "*/build/web/lepida.mjs" {
  const start: (
    settings: import("./module.ts").ModuleSettings,
  ) => Promise<import("./module.ts").Module>;
  export default start;
}
