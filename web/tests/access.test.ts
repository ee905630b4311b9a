// The keyboard, a phone, light and dark, and the policy against outside requests.

import assert from "node:assert/strict";

import type { Page } from "playwright-core";

import { answers, cell, open, openExample, press, says, scenario, spec, until } from "./browser.ts";

function focused(page: Page): Promise<string> {
  return page.evaluate(() => {
    const element = document.activeElement;
    return (element?.id || element?.ariaLabel || element?.getAttribute("data-cell") || element?.tagName) ?? "";
  });
}

/** The contrast of an element's text with a card, as WCAG defines it, and whether the text is the lighter. */
async function contrast(page: Page, selector: string): Promise<[number, boolean]> {
  const luminance = async (selector: string, property: "color" | "backgroundColor"): Promise<number> => {
    const colour = await page
      .locator(selector)
      .first()
      .evaluate((it, name) => getComputedStyle(it)[name], property);
    const [red = 0, green = 0, blue = 0] = (colour.match(/\d+/g) ?? []).map(
      (it) => ((+it / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const ratio = (await luminance(selector, "color")) / (await luminance(".card", "backgroundColor"));
  return [Math.max(ratio, 1 / ratio), ratio > 1];
}

scenario("the keyboard reaches everything, and blocks a cell", async (page) => {
  await open(page, { spec: "param n = 3\ngrid n by n\nmoves right, down" });
  await cell(page, "(1, 1)").waitFor();
  for (const stop of ["new", "open-library", "share", "form", "format", "Spec", "INPUT", "picture-tab", "(1, 1)"]) {
    await page.keyboard.press("Tab");
    assert.equal(await focused(page), stop);
  }

  for (const key of ["ArrowLeft", "ArrowUp", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await answers(page, "2");
  await says(page, '[data-cell="(2, 2)"]', /blocked/);
  assert.equal(await focused(page), "(2, 2)");
  assert.ok(await page.locator("#grid .cursor").isVisible());
  await page.keyboard.press("Space");
  await answers(page, "6");
  assert.doesNotMatch(await spec(page), /block/);

  await page.keyboard.press("Tab");
  assert.equal(await focused(page), "sample");
  for (const key of ["Shift+Tab", "Shift+Tab", "ArrowRight"]) await page.keyboard.press(key);
  await says(page, "#explanation", /recurrence/);
});

scenario(
  "nothing is wider than a phone, and a tap blocks a cell",
  async (page) => {
    const fits = async (): Promise<void> =>
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.goto("/");
    await cell(page, "(1, 2)").tap();
    await until(() => spec(page), /, \(1, 2\)\n/);
    await press(page, "Sample paths");
    await page.locator(".paths polyline").waitFor();
    await press(page, "Copy link");
    await page.getByRole("textbox", { name: "Link" }).waitFor();
    await fits();

    await openExample(page, "A000108");
    await answers(page, "16796");
    await page.getByLabel("n =").fill("29");
    await cell(page, "(29, 29)").waitFor();
    await fits();
    for (const [name, result] of Object.entries({ Explanation: "#explanation", Sequence: "#formula" })) {
      await page.getByRole("tab", { name }).tap();
      await says(page, result, /recurrence/);
      await fits();
    }
  },
  { viewport: { width: 360, height: 700 }, isMobile: true, hasTouch: true },
);

scenario("text stands out in light and in dark", async (page) => {
  await page.goto("/");
  await answers(page, "48");
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    for (const selector of ["#answer", "h2", ".cm-line", ".token-keyword", ".token-number", ".token-comment"]) {
      const [ratio, isLighter] = await contrast(page, selector);
      assert.ok(ratio >= 4.5 && isLighter === (colorScheme === "dark"), `${selector} in ${colorScheme}: ${ratio}`);
    }
  }
});

scenario("the policy names no other host, and no request follows the first load", async (page) => {
  await page.goto("/");
  await answers(page, "48");
  const policy = (await page.locator("meta[http-equiv=Content-Security-Policy]").getAttribute("content")) ?? "";
  assert.match(policy, /^default-src 'none';/);
  const sources = policy.split("; ").flatMap((directive) => directive.split(" ").slice(1));
  assert.deepEqual(new Set(sources), new Set(["'none'", "'self'", "'wasm-unsafe-eval'", "'unsafe-inline'", "data:"]));

  await cell(page, "(1, 1)").waitFor();
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await openExample(page, "boj-1513");
  await answers(page, "1 3 2");
  assert.deepEqual(
    requests.filter((url) => !url.endsWith("/worker.js")),
    [],
  );
});
