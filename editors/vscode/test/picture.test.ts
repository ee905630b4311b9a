// Needs `ways` on the PATH.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

import { draw, lacksInput, page } from "../src/picture";

const folder = mkdtempSync(join(tmpdir(), "ways 길 "));
after(() => {
  rmSync(folder, { recursive: true });
});

function file(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

void test("a spec that reads is drawn once it has its input", async () => {
  const spec = file("reads.ways", "read n\ngrid n by n\nmoves right, down\n");
  assert.ok(lacksInput(await draw("ways", [spec])));

  const picture = await draw("ways", [spec, file("5.in", "5")]);
  assert.match(picture.svg ?? "", />70</);
  assert.match(page(picture), /<img alt="the grid" src="data:image\/svg\+xml;base64,PHN2Z/);
});

void test("a mistake is shown as text", async () => {
  const html = page(await draw("ways", [file("wrong.ways", "grid 3 by 3\nmoves right\nkeep row <> 2\n")]));
  assert.match(html, /<pre>error: `&lt;>` is written `!=` here/);
  assert.doesNotMatch(html, /<img/);
});

void test("a missing command is a failure", async () => {
  await assert.rejects(draw(join(folder, "absent"), ["a.ways"]), /ENOENT/);
});
