// The tab with the picture.

import type { Result } from "./activity.ts";
import { type Checked, type Context, type Tool, randomSeed } from "./context.ts";
import { find, paragraph } from "./dom.ts";
import { Grid } from "./grid.ts";
import type { Kind } from "./protocol.ts";
import type { Ending } from "./queue.ts";
import { reportCards } from "./reports.ts";
import { Samples } from "./samples.ts";

/** Asks for the spec with a cell blocked or freed. It gives nothing if the spec has changed meanwhile. */
type Toggle = (cell: string, inCase: number) => Promise<Ending<"toggle"> | undefined>;

export class Picture implements Tool {
  readonly #context: Context;
  readonly #grid: Grid;
  readonly #samples: Samples;
  readonly #case = find("case", HTMLInputElement);
  readonly #reports = find("picture-reports");
  /** Set while samples are shown. */
  #seed: number | undefined;
  /** Each click edits the text that the one before has left. */
  #clicks = Promise.resolve();

  constructor(context: Context, toggle: Toggle) {
    this.#context = context;
    this.#grid = new Grid(find("grid"), (cell) => {
      this.#clicks = this.#clicks.then(async () => this.#apply(await toggle(cell, this.#caseNumber)));
    });
    find("grid").addEventListener("keydown", (event) => context.editor.undoBy(event));
    this.#samples = new Samples(this.#grid);

    const again = (): void => {
      const checked = context.checked();
      if (checked) void this.refresh(checked);
    };
    this.#case.oninput = again;
    find("sample").onclick = (): void => {
      this.#seed = randomSeed();
      again();
    };
    find("sample-hide").onclick = (): void => {
      this.#seed = undefined;
      this.#samples.show([]);
      find("sample").focus();
    };
  }

  reset(): void {
    [this.#seed, this.#case.value] = [undefined, "1"];
    this.#clear();
    this.#reports.replaceChildren();
  }

  async refresh({ work, outline }: Checked): Promise<void> {
    const { activity } = this.#context;
    find("case-field").hidden = !outline.hasCases;
    if (!outline.hasCases) this.#case.value = "1";

    const picture = await activity.run({ kind: "show", case: this.#caseNumber }, work);
    if (!picture) return;
    this.#report(picture);
    if (picture.value === null) return this.#clear();
    find("captions").textContent = this.#grid.draw(picture.value).join(" ");
    if (this.#seed === undefined) return;

    const samples = await activity.run({ kind: "sample", case: this.#caseNumber, seed: this.#seed }, work);
    this.#samples.show(samples?.value ?? []);
    if (samples) this.#report(samples);
  }

  get #caseNumber(): number {
    return Number.isSafeInteger(this.#case.valueAsNumber) ? Math.max(this.#case.valueAsNumber, 1) : 1;
  }

  #clear(): void {
    this.#grid.clear();
    this.#samples.show([]);
    find("captions").textContent = "";
    find("tools").classList.remove("stale");
  }

  #apply(ending: Ending<"toggle"> | undefined): void {
    if (ending?.kind === "crashed") this.#reports.replaceChildren(paragraph("note", ending.text));
    if (ending?.kind !== "done") return;
    if (ending.value !== null) return this.#context.editor.rewrite(ending.value);
    this.#reports.replaceChildren(...reportCards(ending.reports, this.#context.editor));
  }

  #report({ errors, notes }: Result<Kind>): void {
    find("tools").classList.remove("stale");
    const sentences = notes.map((note) => paragraph("note", note));
    this.#reports.replaceChildren(...reportCards(errors, this.#context.editor), ...sentences);
  }
}
