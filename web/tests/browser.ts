// Drives the built page in Chromium. Every test also fails on an outside request or on an error in the page.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

import { type Browser, type BrowserContextOptions, type Locator, type Page, chromium } from "playwright-core";

import { toFragment } from "../page/link.ts";
import type { Work } from "../page/protocol.ts";
import { type Server, serve } from "../scripts/site.ts";

/** Only a guard against a hang. */
const PATIENCE = 60_000;

let browser: Browser;
let server: Server;

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = folders.flatMap((folder) => ["chromium", "chromium-browser"].map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  assert.ok(found, "Chromium is not on the PATH; install it, or set CHROMIUM to its program");
  return found;
}

before(async () => {
  server = await serve(0);
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
});

after(async () => {
  await server.close();
  await browser.close();
});

/** A test on a blank page, in a browser profile of its own. */
export function scenario(name: string, steps: (page: Page) => Promise<void>, options?: BrowserContextOptions): void {
  test(name, async () => {
    const context = await browser.newContext({
      baseURL: server.url,
      viewport: { width: 1200, height: 760 },
      ...options,
    });
    const faults: string[] = [];
    context.setDefaultTimeout(PATIENCE);
    context.on("request", (request) => {
      if (!request.url().startsWith(server.url)) faults.push(`a request to ${request.url()}`);
    });
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("console", (message) => {
      if (message.type() === "error") faults.push(message.text());
    });
    try {
      await steps(await context.newPage());
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  });
}

/** Waits until what is read equals, or matches, what is expected. */
export async function until<T>(read: () => Promise<T>, expected: T | RegExp): Promise<void> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const found = await read();
    if (expected instanceof RegExp ? expected.test(String(found)) : isDeepStrictEqual(found, expected)) return;
    if (Date.now() > deadline) assert.fail(`expected ${String(expected)}, but found ${String(found)}`);
    await setTimeout(50);
  }
}

export function says(page: Page, selector: string, expected: string | RegExp): Promise<void> {
  return until(async () => (await page.locator(selector).allTextContents()).join("|"), expected);
}

/** Waits for the answer to the work as it is now. */
export function answers(page: Page, expected: string | RegExp): Promise<void> {
  return says(page, "#answer:not(.stale)", expected);
}

export async function open(page: Page, work: Partial<Work>): Promise<void> {
  await page.goto(await toFragment({ form: "ways", spec: "", input: "", params: [], ...work }));
  await editor(page).waitFor();
}

export function editor(page: Page): Locator {
  return page.getByRole("textbox", { name: "Spec" });
}

export async function spec(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export async function write(page: Page, text: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export function press(page: Page, name: string | RegExp): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

/** A cell of the picture of the work as it is now. */
export function cell(page: Page, name: string): Locator {
  return page.locator(`#tools:not(.stale) [data-cell="${name}"]`);
}

export async function openExample(page: Page, name: string): Promise<void> {
  await press(page, "Examples");
  await page.getByRole("searchbox").fill(name);
  await page.keyboard.press("Enter");
}
