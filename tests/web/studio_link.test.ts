import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { describe, test } from "node:test";
import { inflateSync } from "node:zlib";
import { decodeLink, encodeLink } from "../../web/studio/documents/link.ts";
import { fragmentOf } from "./studio_helpers.ts";

const bytesOf = (text: string) => new TextEncoder().encode(text);

describe("a studio link", () => {
  test("is zlib of JSON, with the code files in it and the other files named", async () => {
    const files = new Map([
      ["wave.glsl", bytesOf("// ∿")],
      ["moth.obj", bytesOf("v 0 0 0")],
    ]);
    const { fragment, missing } = await encodeLink({ name: "蝶", source: "-- 🦋\n", files });
    assert.match(fragment, /^#scene=1\.[\w-]+$/);
    assert.deepEqual(missing, ["moth.obj"]);
    const json = inflateSync(Buffer.from(fragment.slice("#scene=1.".length), "base64url"));
    assert.deepEqual(JSON.parse(json.toString()), {
      name: "蝶",
      source: "-- 🦋\n",
      files: [["wave.glsl", "// ∿"]],
      missing: ["moth.obj"],
    });
  });

  test("of version 1 opens", async () => {
    const source = randomBytes(5000).toString("hex");
    const rest = { name: " a\nb ", files: [["m.lua", "return 1"]], missing: ["x.png"] };
    assert.deepEqual(await decodeLink(fragmentOf(source, rest)), {
      scene: { name: "a b", source, files: new Map([["m.lua", bytesOf("return 1")]]) },
      missing: ["x.png"],
    });
  });

  test("is refused if it is cut short, altered or not a scene", async () => {
    const whole = fragmentOf("return 1");
    const damaged = [
      ...Array.from({ length: whole.length - 7 }, (_, index) => whole.slice(0, 7 + index)),
      whole.slice(0, 30) + (whole[30] === "A" ? "B" : "A") + whole.slice(31),
      `${whole}%20`,
      whole.replace("=1.", "=0."),
      fragmentOf("", { source: 5 }),
      fragmentOf("", { files: [["../x.lua", ""]] }),
    ];
    for (const fragment of damaged) await assert.rejects(decodeLink(fragment), /damaged/, fragment);
  });

  test("is refused if it is from a newer version", async () => {
    await assert.rejects(decodeLink(fragmentOf("").replace("=1.", "=2.")), /newer version/);
  });

  test("is refused if it is huge, or expands to something huge", async () => {
    await assert.rejects(decodeLink(`#scene=1.${"A".repeat(300_000)}`), /too large/);
    await assert.rejects(decodeLink(fragmentOf(" ".repeat(4_000_000))), /too large/);
  });

  test("is not made if it could not be opened", async () => {
    for (const source of [" ".repeat(2_000_000), randomBytes(250_000).toString("base64")]) {
      await assert.rejects(encodeLink({ name: "", source, files: new Map() }), /too large/);
    }
  });
});
