// The tab with the answer for each value of a param, its plot, and the formulas that it seems to obey.

import type { Checked, Context, Tool } from "./context.ts";
import { element, find } from "./dom.ts";
import { hangingLines } from "./explanation.ts";
import { type Term, plot } from "./plot.ts";
import { reportCards } from "./reports.ts";

export class Sequence implements Tool {
  readonly #context: Context;
  readonly #name = find("sequence-name", HTMLSelectElement);
  readonly #first = find("sequence-first", HTMLInputElement);
  readonly #last = find("sequence-last", HTMLInputElement);
  readonly #plot = find("plot");
  #terms: Term[] = [];
  #frame = 0;

  constructor(context: Context) {
    this.#context = context;
    find("sequence-range").oninput = (): void => {
      const checked = context.checked();
      if (checked) void this.refresh(checked);
    };
    addEventListener("resize", () => this.#redraw());
  }

  reset(): void {
    this.#clear();
    find("sequence-range").hidden = true;
  }

  async refresh({ work, outline }: Checked): Promise<void> {
    const { activity, editor } = this.#context;
    const name = this.#offer(outline.params.map(([name]) => name));
    const [first, last] = [this.#first.valueAsNumber, this.#last.valueAsNumber];
    const isRange = Number.isSafeInteger(first) && Number.isSafeInteger(last) && first <= last;

    activity.cancel();
    this.#clear();
    find("sequence-range").hidden = name === undefined;
    find("no-param").hidden = name !== undefined;
    find("no-range").hidden = name === undefined || isRange;
    if (name === undefined || !isRange) return;

    const terms = await activity.run({ kind: "sequence", name, first, last }, work, (update) => {
      if (update.kind === "line") this.#add({ index: first + this.#terms.length, text: update.text });
    });
    if (!terms) return;
    find("terms-cut").hidden = !terms.value?.isCut;
    find("sequence-reports").append(...reportCards(terms.errors, editor));
    if (terms.value === null) return;

    const guess = await activity.run({ kind: "guess", name, first }, work);
    if (!guess) return;
    find("formula-section").hidden = false;
    find("formula").replaceChildren(...reportCards(guess.errors, editor), ...hangingLines(guess.value ?? ""));
  }

  /** Lists the params, and gives the chosen one. */
  #offer(names: string[]): string | undefined {
    const chosen = names.includes(this.#name.value) ? this.#name.value : names[0];
    this.#name.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
    return chosen;
  }

  #clear(): void {
    this.#terms = [];
    for (const id of ["plot", "terms", "formula", "sequence-reports"]) find(id).replaceChildren();
    find("formula-section").hidden = find("terms-cut").hidden = true;
    find("tools").classList.remove("stale");
  }

  #add(term: Term): void {
    this.#terms.push(term);
    find("terms").append(
      element("li", "", element("small", "", String(term.index)), " ", element("span", "", term.text)),
    );
    this.#redraw();
  }

  #redraw(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      this.#plot.replaceChildren(plot(this.#terms, Math.max(this.#plot.clientWidth, 280)) ?? "");
    });
  }
}
