// Links, and work that is saved.

import assert from "node:assert/strict";
import { deflateSync } from "node:zlib";

import type { Page } from "playwright-core";

import { answers, open, openExample, press, says, scenario, spec, until, write } from "./browser.ts";

const MINE = "# 내 것 🙂\nparam n = 2\nread m\ngrid n by m\nmoves right, down";
/** Made by the first version. It must open for ever. */
const VERSION_1 =
  "#v1.eJyrVkrLL8pVslIqT6wsVtJRKi5ITVayUlJWeN20ReHVpmaFD_NnNsXkFSQWJeYq5CnYKhjF5BWlJqYo5MbkpRdlpijkKSRVgji5-WWpxQpFmekZJToKKfnleUo6Spl5BaUlSlZKJko6SmATipWsoqOVQFKmSrGxtQAseytH";

async function work(page: Page): Promise<void> {
  await page.goto("/");
  await write(page, MINE);
  await page.getByLabel("Input").fill("4");
  await page.getByLabel("n =").fill("5");
  await answers(page, "35");
}

function storage(page: Page): Promise<string> {
  return page.evaluate(() => JSON.stringify(Object.entries(localStorage).sort()));
}

function packed(json: string): string {
  return `#v1.${deflateSync(json).toString("base64url")}`;
}

scenario("work survives a reload, and is there in a new tab", async (page) => {
  await work(page);
  await page.reload();
  await answers(page, "35");
  assert.equal(await spec(page), MINE);
  const tab = await page.context().newPage();
  await tab.goto("/");
  await answers(tab, "35");
});

scenario("a link carries the spec, the input and the params", async (page) => {
  await work(page);
  await press(page, "Copy link");
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
  await page.evaluate(() => localStorage.clear());
  const tab = await page.context().newPage();
  await tab.goto(link);
  await answers(tab, "35");
  assert.equal(await spec(tab), MINE);

  await tab.getByLabel("Input").fill("5");
  await tab.reload();
  await answers(tab, "70");
});

scenario("a link and a draft of version 1 open", async (page) => {
  await page.goto(VERSION_1);
  await answers(page, "35");
  assert.equal(await spec(page), MINE);

  const draft =
    '{"version":1,"key":"ways.draft.1","saved":1,"work":{"form":"ways","spec":"grid 4 by 4\\nmoves right, down","input":"","params":[]}}';
  await page.evaluate((draft) => localStorage.setItem("ways.draft.1", draft), draft);
  const tab = await page.context().newPage();
  await tab.goto("/");
  await answers(tab, "20");
});

scenario("a bad link gets a message, and loses no work", async (page) => {
  await work(page);
  const saved = await storage(page);
  const links: [string, RegExp][] = [
    [VERSION_1.slice(0, -9), /broken/],
    [VERSION_1.replace("v1", "v2"), /newer version/],
    ["#v1.%%%", /broken/],
    [packed(" ".repeat(200_000_000)), /more than 500 kB/],
    [packed('{"form": "ways", "spec": 7, "input": "", "params": []}'), /broken/],
    [`#v1.${"A".repeat(1_100_000)}`, /more than 500 kB/],
    ["#hello", /broken/],
  ];
  for (const [link, message] of links) {
    await page.goto(link);
    await says(page, "#notice:not([hidden])", message);
    await press(page, "Dismiss");
  }

  const tab = await page.context().newPage();
  await tab.goto("#v1.broken");
  await says(tab, "#notice", /broken.*saved work is unchanged/);
  await answers(tab, "35");
  assert.equal(await spec(page), MINE);
  assert.equal(await storage(page), saved);
});

scenario("a good link or an example loses no work, even once it is edited", async (page) => {
  await work(page);
  await open(page, { spec: "grid 2 by 2\nmoves right, down" });
  await answers(page, "2");
  await write(page, "# From the link\ngrid 2 by 3\nmoves right, down");
  await openExample(page, "A000108");
  await answers(page, "16796");
  await page.reload();
  await answers(page, "16796");

  await press(page, "Examples");
  await says(page, "#drafts .entry span", "From the link|내 것 🙂");
  page.once("dialog", (dialog) => void dialog.accept());
  await page.getByRole("button", { name: "Delete" }).first().click();
  await says(page, "#drafts .entry span", "내 것 🙂");
  await press(page, /내 것/);
  await answers(page, "35");
});

scenario("two tabs that edit one draft both keep their work", async (page) => {
  await work(page);
  const tab = await page.context().newPage();
  await tab.goto("/");
  await write(tab, "# Second");
  await write(page, "# First");
  await press(page, "Examples");
  await says(page, "#drafts .entry span", "First|Second");
});

scenario("saved work that is newer or broken is left as it is", async (page) => {
  await page.goto("/");
  const records = { "ways.draft.new": '{"version":2,"text":"kept"}', "ways.draft.bad": "{" };
  await page.evaluate((records) => Object.assign(localStorage, records) && null, records);
  await work(page);
  for (const [key, record] of Object.entries(records)) {
    assert.equal(await page.evaluate((key) => localStorage.getItem(key), key), record);
  }
});

scenario("a full storage, and work too long for a link, are told", async (page) => {
  await work(page);
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size > 0; key++) {
      try {
        localStorage.setItem(`filler ${key}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await page.getByLabel("Input").fill(`5${" ".repeat(600_000)}`);
  await says(page, "#notice", /not saved/);
  await answers(page, "70");
  await press(page, "Copy link");
  await says(page, "#notice", /too much for a link/);

  await page.reload();
  await says(page, "#notice", /not saved/);
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await Promise.all([press(page, "New"), asked]);
  await until(() => spec(page), MINE);
});
