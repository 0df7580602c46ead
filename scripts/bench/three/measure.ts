// Times the storm, and leaves the results as the page's text, a "name value" pair on each line.
// The address's query gives count, grid (as "10x10"), frames, and whether to add the picture.
import { alternate, type Contestant, threeStorm } from "./frames";

function driverName({ gl }: Contestant): string {
  const names = gl.getExtension("WEBGL_debug_renderer_info");
  const name: string = gl.getParameter(names?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  if (name.includes("SwiftShader")) {
    throw new Error("Chromium fell back to SwiftShader, which is far slower than Lepida's driver");
  }
  return name;
}

function measure(query: URLSearchParams): string[] {
  const [across, along] = String(query.get("grid")).split("x").map(Number);
  const storm = threeStorm({
    count: Number(query.get("count")),
    grid: [across, along],
    wing: document.images[0],
  });
  const lines = [`driver ${driverName(storm)}`];
  const [milliseconds] = alternate(Number(query.get("frames")), [storm]);
  lines.push(`ms_per_frame ${milliseconds.toFixed(1)}`);
  if (query.get("picture")) {
    lines.push(`picture ${(storm.gl.canvas as HTMLCanvasElement).toDataURL()}`);
  }
  return lines;
}

// Everything runs within the load event: Chromium's --dump-dom prints the page after it, and no
// frame is presented in between.
addEventListener("load", () => {
  let lines: string[];
  try {
    lines = measure(new URLSearchParams(location.search));
  } catch (error) {
    lines = [`error ${error instanceof Error ? error.message : error}`];
  }
  document.body.textContent = `\n${lines.join("\n")}\n`;
});
