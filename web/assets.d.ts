// What the bundler makes of files that are not code. See tools/bundle.mjs.
declare module "*.css";

declare module "*.svg" {
  const url: string;
  export default url;
}

declare module "*.lua" {
  const text: string;
  export default text;
}
