// The dialog with the saved drafts and the built-in examples, and its search.

import { button, element, find, prose } from "./dom.ts";
import type { Draft, Drafts } from "./drafts.ts";
import type { Example } from "./protocol.ts";

interface Actions {
  examples: () => Promise<Example[]>;
  openExample: (name: string) => void;
  openDraft: (draft: Draft) => void;
}

export class Library {
  readonly #drafts: Drafts;
  readonly #actions: Actions;
  readonly #dialog = find("library", HTMLDialogElement);
  readonly #search = find("search", HTMLInputElement);
  #examples: Example[] = [];

  constructor(drafts: Drafts, actions: Actions) {
    [this.#drafts, this.#actions] = [drafts, actions];
    find("open-library").onclick = (): void => void this.#open();
    find("close-library").onclick = (): void => this.#dialog.close();
    this.#search.oninput = (): void => this.#list();
    this.#dialog.onclick = ({ target }): void => {
      if (target === this.#dialog) this.#dialog.close();
    };
    this.#dialog.onkeydown = (event): void => this.#navigate(event);
  }

  async #open(): Promise<void> {
    if (this.#examples.length === 0) this.#examples = await this.#actions.examples();
    this.#search.value = "";
    this.#list();
    this.#dialog.showModal();
  }

  #navigate(event: KeyboardEvent): void {
    const stops = [this.#search, ...this.#dialog.querySelectorAll<HTMLElement>(".entry")];
    const place = stops.findIndex((stop) => stop === event.target);
    if (event.key === "ArrowDown") stops[place + 1]?.focus();
    else if (event.key === "ArrowUp") stops[place - 1]?.focus();
    else if (event.key === "Enter" && place === 0 && !event.isComposing) stops[1]?.click();
    else return;
    event.preventDefault();
  }

  #list(): void {
    const words = this.#search.value.toLowerCase().split(/\s+/);
    const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
    const isNamed = ({ name, title }: Example): boolean => matches(`${name} ${title}`);
    const found = this.#examples.filter(({ name, text }) => matches(`${name} ${text}`));
    // What has the words in its title comes before what has them only in its rules.
    const examples = [...found.filter(isNamed), ...found.filter((example) => !isNamed(example))];
    const drafts = this.#drafts.list().filter(({ work }) => matches(work.spec));

    find("drafts-section").hidden = drafts.length === 0;
    find("drafts").replaceChildren(...drafts.map((draft) => this.#draftRow(draft)));
    find("example-count").textContent = `${examples.length} of ${this.#examples.length}`;
    find("examples").replaceChildren(
      ...examples.map(({ name, title }) => this.#row(name, title, () => this.#actions.openExample(name))),
    );
  }

  #draftRow(draft: Draft): HTMLElement {
    const title = /[^\s#].{0,119}/u.exec(draft.work.spec)?.[0] ?? "An empty spec";
    const when = new Date(draft.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
    const row = this.#row(when, title, () => this.#actions.openDraft(draft));
    const remove = (): void => {
      if (!confirm(`Delete this draft?\n\n${title}`)) return;
      this.#drafts.remove(draft);
      this.#list();
      this.#search.focus();
    };
    row.append(button("quiet", remove, "Delete"));
    return row;
  }

  #row(name: string, title: string, open: () => void): HTMLElement {
    const press = (): void => {
      this.#dialog.close();
      open();
    };
    return element("li", "", button("entry", press, element("b", "", name), " ", element("span", "", ...prose(title))));
  }
}
