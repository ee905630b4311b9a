// The one message at the top of the page.

import { element, find } from "./dom.ts";

export function notify(tone: "good" | "bad", text: string, ...more: Node[]): void {
  find("notice").className = tone;
  find("notice").hidden = false;
  find("notice-text").replaceChildren(element("span", "", text), ...more);
}

export function dismissNotice(): void {
  find("notice").hidden = true;
}
