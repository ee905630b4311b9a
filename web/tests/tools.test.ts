// The picture, sample paths, the explanation and the sequence.

import assert from "node:assert/strict";

import { answers, cell, open, openExample, press, says, scenario, spec, until, write } from "./browser.ts";

const GRID = "grid 3 by 3\nmoves right, down";

scenario("a click blocks or frees a cell by editing the spec", async (page) => {
  await open(page, { spec: GRID });
  await cell(page, "(2, 2)").click();
  await answers(page, "2");
  assert.equal(await spec(page), `${GRID}\nblock (2, 2)`);
  await cell(page, "(2, 2)")
    .and(page.getByRole("button", { pressed: true }))
    .click();
  await answers(page, "6");
  assert.equal(await spec(page), GRID);

  // No click is lost, though the picture has no time to follow.
  await cell(page, "(1, 1)").evaluate(() => {
    for (const name of ["(1, 2)", "(3, 1)"]) {
      document.querySelector(`[data-cell="${name}"]`)?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    }
  });
  await until(() => spec(page), `${GRID}\nblock (1, 2), (3, 1)`);
  await cell(page, "(1, 1)").press("ControlOrMeta+z");
  await until(async () => (await spec(page)).includes("(3, 1)"), false);
});

scenario("a click edits TOML too, under the params that are set", async (page) => {
  const text = 'grid = ["n", "n"]\nmoves = ["right", "down"]\n[params]\nn = 2';
  await open(page, { form: "toml", spec: text, params: [["n", "3"]] });
  await cell(page, "(3, 1)").click();
  await answers(page, "5");
  assert.equal(await spec(page), text.replace("\n", "\nblocked = [[3, 1]]\n"));
});

scenario("a cell that the input blocks says so", async (page) => {
  const text = `repeat\n${GRID}\nread wall: cell\nblock wall`;
  await open(page, { spec: text, input: "2 2\n1 3" });
  await answers(page, "2\n5");
  await page.getByLabel("Case").fill("2");
  await says(page, '[data-cell="(1, 3)"]', "(1, 3), blocked");
  await cell(page, "(1, 3)").click();
  await says(page, "#picture-reports", /\(1, 3\) is blocked by a rule or by the input.*line 5/);
  assert.equal(await spec(page), text);
});

scenario("sample paths are stepped through, and so are their moves", async (page) => {
  await open(page, { spec: "grid 9 by 9\nmoves right, down" });
  await cell(page, "(1, 1)").waitFor();
  await press(page, "Sample paths");
  const points = async (): Promise<string[]> => [
    ...new Set((await page.locator(".paths polyline").getAttribute("points"))?.split(" ")),
  ];
  const seen = new Set<string>();
  for (const number of [1, 2, 3, 4, 5]) {
    await says(page, "#sample-number", `Sample ${number} of 20`);
    assert.equal((await points()).length, 17);
    seen.add((await points()).join());
    await press(page, "Next sample");
  }
  assert.ok(seen.size > 1);

  await page.getByLabel("Moves shown").press("ArrowLeft");
  await says(page, "#sample-moves", "move 15 of 16");
  assert.equal((await points()).length, 16);
  await write(page, `${GRID}\nwalkers from (1, 2), (2, 1) to (2, 3), (3, 2)\nno meetings`);
  await until(() => page.locator(".paths polyline").count(), 2);
  await write(page, "grid 2 by 2\nmoves orthogonal");
  await says(page, "#picture-reports", /infinitely many/);
  await write(page, "grid 200 by 200\nmoves right, down");
  await says(page, "#picture-reports", /too large to draw/);
});

scenario("the explanation names the plan, or why there is no path", async (page) => {
  await open(page, { spec: GRID });
  await page.getByRole("tab", { name: "Explanation" }).click();
  await says(page, "#explanation", /recurrence {2}ways\(1, 1\) = 1.*engine/);
  await write(page, `${GRID}\nblock (1, 1)`);
  await says(page, "#explanation .report", /start.*blocked/);
});

scenario("a sequence has its terms, its plot and its formula", async (page) => {
  await page.goto("/");
  await openExample(page, "A000108");
  await answers(page, "16796");
  await page.getByRole("tab", { name: "Sequence" }).click();
  await page.getByLabel("from", { exact: true }).fill("0");
  await page.getByRole("spinbutton", { name: "to" }).fill("6");
  await says(page, "#terms span", "1|1|2|5|14|42|132");
  await says(page, "#formula", /\(n \+ 1\)\*a\(n\) - 2\*\(2\*n - 1\)\*a\(n-1\) = 0/);
  await until(() => page.locator("#plot circle").count(), 7);

  // The last terms are too large for a float.
  await page.getByRole("spinbutton", { name: "to" }).fill("560");
  await says(page, "#plot text", /1e400/);
  assert.doesNotMatch((await page.locator("#plot path").getAttribute("d")) ?? "", /NaN|Infinity/);
  await write(page, GRID);
  await page.getByText("Give the spec one").waitFor();
});

scenario("a spec that opens with a mistake shows its input, and nothing of the last spec", async (page) => {
  await page.goto("/");
  await page.getByRole("tab", { name: "Sequence" }).click();
  await page.locator("#terms li").first().waitFor();
  await open(page, { spec: "read n\ngrid n by n\nmoves rihgt, down", input: "4" });
  await says(page, ".cm-lintRange-error", "rihgt");
  assert.ok(await page.getByLabel("Input").isVisible());
  assert.equal(await page.locator("#terms li").count(), 0);
});
