// The npm package as a user gets it: packed, and installed in a project outside the checkout.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { BUILD, ROOT, type Tab } from "./harness.ts";

/** Where the test server has the project. */
export const SITE = "/web/project";

const BLANK_PAGE = `<!doctype html><body style="margin: 0"><script type="importmap">{ "imports": {
  "lepida": "./node_modules/lepida/lepida.js",
  "lepida/three": "./node_modules/lepida/three.js",
  "three": "./node_modules/three/build/three.module.js",
  "three/addons/": "./node_modules/three/examples/jsm/"
} }</script>`;

let project: string | undefined;

after(() => {
  if (project) {
    rmSync(project, { recursive: true });
    rmSync(join(BUILD, SITE));
  }
});

/** Returns the project's folder, after writing these files in it. */
export function installedProject(files: Record<string, string> = {}): string {
  if (!project) {
    const cwd = (project = mkdtempSync(join(tmpdir(), "lepida-project-")));
    rmSync(join(BUILD, SITE), { force: true });
    symlinkSync(cwd, join(BUILD, SITE));
    writeFileSync(join(cwd, "package.json"), '{ "private": true, "type": "module" }');
    writeFileSync(join(cwd, "blank.html"), BLANK_PAGE);
    const npm = (...words: string[]) =>
      execFileSync("npm", [...words, "--offline", "--silent"], { cwd, encoding: "utf8" }).trim();
    npm("install", "--no-audit", `./${npm("pack", join(BUILD, "npm"))}`);
    mkdirSync(join(cwd, "node_modules/@types"));
    for (const name of ["three", "@types/three"]) {
      symlinkSync(join(ROOT, "web/node_modules", name), join(cwd, "node_modules", name));
    }
  }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(join(project, name, ".."), { recursive: true });
    writeFileSync(join(project, name), text);
  }
  return project;
}

/** Opens a page that can import "lepida", "lepida/three" and "three". */
export async function openBlankPage({ page }: Tab, body = ""): Promise<void> {
  installedProject();
  await page.goto(`${SITE}/blank.html`);
  await page.evaluate((html) => document.body.insertAdjacentHTML("beforeend", html), body);
}

/**
 * Returns a script whose camera sees from -1 to 1 upwards, with a red unit square in the middle,
 * facing it, on blue.
 */
export function squareScript(more = "", options = ""): string {
  return `local lepida, page = require "lepida", require "lepida.page"
    local scene = lepida.scene { background = "#0000ff", ${options} }
    scene.camera = lepida.camera { position = { 0, 0, 5 }, target = { 0, 0, 0 }, ortho_height = 2 }
    local square = scene:add(lepida.object {
      mesh = lepida.mesh.box { size = { 1, 1, 0.01 } },
      material = lepida.material { color = "#ff0000", shading = "unlit" },
    })
    ${more}
    return scene`;
}
