// No spec freezes or kills the page.

import assert from "node:assert/strict";

import { answers, editor, open, press, says, scenario, until, write } from "./browser.ts";

const QUICK = "grid 3 by 3\nmoves right, down";
/** It would take years. */
const ENDLESS =
  "grid x in .., y in .., z in ..\nstart (0, 0, 0)\nend anywhere\nmoves orthogonal\nno revisits\nlength 40";

scenario("a long run shows its progress, and Stop ends its workers", async (page) => {
  await open(page, { spec: ENDLESS });
  await says(page, "#answer-status:has(progress) .stage", /\d/);
  await page.locator("#answer-status").getByRole("button", { name: "Stop" }).click();
  await says(page, "#answer-status .stage", "Stopped.");
  await until(() => Promise.resolve(page.workers().length <= 2), true);
  assert.equal(await page.locator("progress").count(), 0);

  await page.keyboard.press("Enter");
  await page.locator("#answer-status progress").waitFor();
  await write(page, QUICK);
  await answers(page, "6");
});

scenario("the editor is served while a long run goes on", async (page) => {
  await open(page, { spec: ENDLESS });
  await page.locator("#answer-status progress").waitFor();
  await page.locator(".token-builtin", { hasText: "orthogonal" }).hover();
  await says(page, ".hover", /orthogonal/);
  assert.equal(await page.locator("#answer-status progress").count(), 1);

  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText("\nkeep stpes < 50");
  await says(page, ".cm-lintRange-error", "stpes");
  await says(page, ".token-keyword", /keep$/);
});

scenario("a spec that needs too much memory gets a report", async (page) => {
  await open(page, { spec: `${QUICK}\nprint len([k * k for k in 1..10^9])` });
  await says(page, "#reports", /limit/);
  await write(page, QUICK);
  await answers(page, "6");
});

scenario("a trap is reported, and the next spec runs on a new worker", async (page) => {
  const chain = Array.from({ length: 12_000 }, (_, k) => `let a${k} = a${k + 1} + 1`).join("\n");
  await open(page, { spec: `${QUICK}\nprint a0\n${chain}\nlet a12000 = count` });
  await says(page, "#answer-section", /nests too deeply/);
  await press(page, "New");
  await answers(page, "48");
});
