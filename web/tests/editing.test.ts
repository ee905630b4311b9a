// The editor, the params, the input and the answer.

import assert from "node:assert/strict";

import { answers, cell, editor, open, openExample, press, says, scenario, spec, until, write } from "./browser.ts";

const GRID = "grid 3 by 3\nmoves right, down\n";

scenario("a newcomer sees a working example", async (page) => {
  await page.goto("/");
  await answers(page, "48");
  await says(page, '[data-cell="(6, 6)"]', "(6, 6), end, count 48");
  await says(page, ".token-keyword", "param|grid|by|moves|block|print");
  await says(page, "#reports > *", "");
});

scenario("the answer follows the spec and the params as they are typed", async (page) => {
  await open(page, { spec: "param n = 3\ngrid n by n\nmoves right, down" });
  await answers(page, "6");
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type(", (1, 1)");
  await answers(page, "13");

  await page.getByLabel("n =").fill("2 + 2");
  await answers(page, "63");
  await page.getByLabel("n =").fill("2 +");
  await says(page, ".report .place", /^param/);
  await page.getByLabel("n =").fill("30");
  await answers(page, "1682471873186160624243");
  await write(page, GRID);
  await answers(page, "6");
});

scenario("a mistake after Hangul and emoji is underlined and repaired", async (page) => {
  const text = `${GRID}let 길이 = 2\nprint "🙂 길", 길이 * cuont`;
  await open(page, { spec: text });
  await says(page, ".cm-lintRange-error", "cuont");
  await says(page, ".token-string", '"🙂 길"');
  await page.locator(".cm-lintRange-error").hover();
  await page.locator(".cm-diagnosticAction").first().click();
  await answers(page, "🙂 길 12");
  assert.equal(await spec(page), text.replace("cuont", "count"));

  await editor(page).press("ControlOrMeta+z");
  await page.locator("#reports .repair").first().press("Enter");
  await until(() => spec(page), text.replace("cuont", "count"));
  await says(page, ".cm-lintRange", "");
});

scenario("a warning and an error of the run are underlined too", async (page) => {
  await open(page, { spec: `${GRID}let spare = 1\nkeep 6 // (row - 2) != 0` });
  await says(page, ".cm-lintRange-warning", "spare");
  await says(page, ".report.error", /division by zero/);
  await says(page, ".cm-lintRange-error", /\/\//);
  assert.equal(await page.locator(".report.warning").count(), 1);
});

scenario("words are completed and explained, and the spec is formatted", async (page) => {
  await open(page, { spec: "# 🙂\nlet 높이 = 2\nmoves   right ,down\ngrid 3 by " });
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText("높");
  await page.getByRole("option", { name: /높이/ }).click();
  await answers(page, "3");
  await page.keyboard.type("\nrequi");
  await page.getByRole("option", { name: /^require/ }).click();
  await page.keyboard.type(" turns == 1");
  await answers(page, "2");

  await page.locator(".token-builtin", { hasText: "turns" }).hover();
  await says(page, ".hover", /change direction/);
  await press(page, "Format");
  await until(() => spec(page), /\nmoves right, down\n/);
});

scenario("an input is typed or generated", async (page) => {
  await page.goto("/");
  await openExample(page, "boj-1513");
  await answers(page, "1 3 2");
  await page.getByLabel("Input").fill("6 4 2\n5 3\n3 2");
  await answers(page, "14 24 0");
  await page.getByLabel("Input").fill("6 4 2\n5 x");
  await says(page, ".report .place", /input, line 2, column 3/);

  await press(page, "Generate");
  await answers(page, /^\d+( \d+)*$/);
  assert.match(await page.getByLabel("Input").inputValue(), /^\d+ \d+ \d+\n(\d+ \d+\n)*$/);
  await page.getByLabel("Input").press("ControlOrMeta+z");
  await until(() => page.getByLabel("Input").inputValue(), "6 4 2\n5 x");
});

scenario("the examples are searched by name, title and rules", async (page) => {
  await page.goto("/");
  await press(page, "Examples");
  await says(page, "#example-count", /^(\d{3}) of \1$/);
  for (const [words, name] of Object.entries({
    CATALAN: "A000108",
    "경로 찾기": "boj-1513",
    "keep y <= x": "A000108",
  })) {
    await page.getByRole("searchbox").fill(words);
    await says(page, "#examples b", new RegExp(name));
    assert.ok((await page.locator("#examples li").count()) < 60);
  }
  await page.getByRole("searchbox").fill("nothing-has-this");
  await says(page, "#example-count", /^0 of/);

  await page.getByRole("searchbox").fill("boj-1513.toml");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await answers(page, "1 3 2");
  assert.equal(await page.getByLabel("Form of the spec").inputValue(), "toml");
});

scenario("text is never markup", async (page) => {
  const markup = "<b id=leak><img src=leak.png></b>";
  const text = `# ${markup}\nparam n = len(['<', '&'])\ngrid n by n\nmoves right, down\nprint "${markup}"`;
  await open(page, { spec: text });
  await answers(page, markup);
  await cell(page, "(1, 2)").click();
  await page.getByRole("tab", { name: "Sequence" }).click();
  await says(page, "#terms li:first-child span", markup);
  await press(page, "Examples");
  await says(page, "#drafts .entry span", markup);
  assert.equal(await page.locator("#leak").count(), 0);
  await press(page, "Close");

  const [spec, input, params] = [`${GRID}read N\nparam p = 1`, markup, [["p", markup]] as [string, string][]];
  for (const work of [{ spec: markup }, { spec, input }, { spec, params }]) {
    await open(page, work);
    await says(page, "#answer-body:has(#answer:not(.stale)) .report.error", /</);
    assert.equal(await page.locator("#leak").count(), 0);
  }
});
