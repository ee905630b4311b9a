// Steps through sample paths, and through the moves of each.

import { find } from "./dom.ts";
import type { Grid } from "./grid.ts";
import type { Sample } from "./protocol.ts";

export class Samples {
  readonly #grid: Grid;
  readonly #slider = find("sample-move", HTMLInputElement);
  #samples: Sample[] = [];
  #index = 0;

  constructor(grid: Grid) {
    this.#grid = grid;
    find("sample-previous").onclick = (): void => this.#select(this.#index - 1);
    find("sample-next").onclick = (): void => this.#select(this.#index + 1);
    this.#slider.oninput = (): void => this.#trace();
  }

  show(samples: Sample[]): void {
    this.#samples = samples;
    find("stepper").hidden = samples.length === 0;
    this.#select(0);
  }

  #select(index: number): void {
    const count = Math.max(this.#samples.length, 1);
    this.#index = (index + count) % count;
    const lengths = (this.#samples[this.#index] ?? []).map(({ cells }) => cells.length - 1);
    this.#slider.value = this.#slider.max = String(Math.max(0, ...lengths));
    find("sample-number").textContent = `Sample ${this.#index + 1} of ${count}`;
    this.#trace();
  }

  #trace(): void {
    const [sample, moves] = [this.#samples[this.#index] ?? [], this.#slider.valueAsNumber];
    const words = `move ${moves} of ${this.#slider.max}`;
    const cells = sample.map(({ cells }) => `(${(cells[moves] ?? cells.at(-1) ?? []).join(", ")})`);
    find("sample-moves").textContent = words;
    this.#slider.ariaValueText = `${words}, on ${cells.join(" and ")}`;
    this.#grid.trace(sample, moves);
  }
}
