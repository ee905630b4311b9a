// The tasks of one panel: runs them on its worker, and shows their progress with a Stop button.

import { button, element, paragraph } from "./dom.ts";
import type { Kind, Report, Task, Update, Value, Work } from "./protocol.ts";
import type { Queue } from "./queue.ts";

/** A task that ends sooner shows no progress, which would only flicker. */
const QUIET = 300;

export interface Result<K extends Kind> {
  /** Null after an error. */
  value: Value<K> | null;
  errors: Report[];
  warnings: Report[];
  notes: string[];
}

interface Buttons {
  stop: () => void;
  again: () => void;
}

export class Activity {
  readonly #queue: Queue;
  readonly #panel: HTMLElement;
  readonly #status: HTMLElement;
  readonly #buttons: Buttons;
  #timer: number | undefined;

  constructor(queue: Queue, panel: HTMLElement, status: HTMLElement, buttons: Buttons) {
    [this.#queue, this.#panel, this.#status, this.#buttons] = [queue, panel, status, buttons];
  }

  /** Takes the place of any earlier task. It gives nothing if it is cancelled or crashes. */
  async run<K extends Kind>(
    task: Task<K>,
    work: Work,
    hear?: (update: Update) => void,
  ): Promise<Result<K> | undefined> {
    this.cancel();
    this.#panel.ariaBusy = "true";
    const [bar, words] = [element("progress"), element("span", "stage", "working")];
    bar.ariaLabel = "Progress";
    this.#timer = window.setTimeout(() => this.#show(bar, words, button("stop", this.#buttons.stop, "Stop")), QUIET);

    const [warnings, notes]: [Report[], string[]] = [[], []];
    const ending = await this.#queue.ask(task, work, (update) => {
      if (update.kind === "warning") warnings.push(update.report);
      if (update.kind === "note") notes.push(update.text);
      if (update.kind === "progress") {
        words.textContent = update.cause === null ? update.text : `${update.text}: ${update.cause}`;
        if (update.share === null) bar.removeAttribute("value");
        else bar.value = update.share;
      }
      hear?.(update);
    });

    if (ending.kind === "cancelled") return undefined;
    this.#rest();
    if (ending.kind === "done") return { value: ending.value, errors: ending.reports, warnings, notes };
    this.#offerAgain(ending.text);
    return undefined;
  }

  cancel(): void {
    this.#queue.cancel();
    this.#rest();
  }

  stop(): void {
    if (this.#panel.ariaBusy !== "true") return;
    const hadFocus = this.#status.contains(document.activeElement);
    this.#queue.stop();
    this.#rest();
    const again = this.#offerAgain("Stopped.");
    if (hadFocus) again.focus();
  }

  #offerAgain(reason: string): HTMLElement {
    const again = button("", this.#buttons.again, "Run again");
    const words = paragraph("stage", reason);
    words.role = "alert";
    this.#show(words, again);
    return again;
  }

  #rest(): void {
    clearTimeout(this.#timer);
    this.#panel.ariaBusy = "false";
    this.#show();
  }

  #show(...parts: HTMLElement[]): void {
    this.#status.replaceChildren(...parts);
  }
}
