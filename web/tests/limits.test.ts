// No spec freezes or kills the page.

import assert from "node:assert/strict";

import { answers, editor, open, press, says, scenario, until, write } from "./browser.ts";

const QUICK = "grid 3 by 3\nmoves right, down";
/** It would take hours. */
const ENDLESS = "grid 10^6 by 10^6\nmoves right, down\nblock where row * col % 17 == 3\nmod 1000000007";

scenario("a long run shows its progress, and Stop ends its workers", async (page) => {
  await open(page, { spec: ENDLESS });
  await says(page, "#answer-status:has(progress) .stage", /sweeping the grid, \d+% done/);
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
  await page.locator(".token-builtin", { hasText: "down" }).hover();
  await says(page, ".hover", /down/);
  assert.equal(await page.locator("#answer-status progress").count(), 1);

  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText("\nkeep stpes < 50");
  await says(page, ".cm-lintRange-error", "stpes");
  await says(page, ".token-keyword", /keep$/);
});

scenario("a spec that needs too much memory gets a report", async (page) => {
  await open(page, { spec: `${QUICK}\nprint len([2 ^ 30_000_000 + k * count for k in 1..1000])` });
  await says(page, "#reports", /memory limit of 512 MiB/);
  await write(page, QUICK);
  await answers(page, "6");
});

scenario("a trap is reported, and the next spec runs on a new worker", async (page) => {
  const chain = Array.from(
    { length: 990 },
    (_, k) => `let a${k} = ${"abs(1 + ".repeat(20)}a${k + 1}${")".repeat(20)}`,
  ).join("\n");
  await open(page, { spec: `${QUICK}\nprint a0\n${chain}\nlet a990 = count` });
  await says(page, "#answer-section", /nests too deeply/);
  await press(page, "New");
  await answers(page, "48");
});

scenario("of very many warnings only the first are shown", async (page) => {
  const outside = Array.from({ length: 1500 }, (_, row) => `(${row + 4}, 1)`);
  await open(page, { spec: `${QUICK}\nblock ${outside.join(", ")}` });
  await answers(page, "6");
  assert.equal(await page.locator("#reports .report").count(), 100);
});
