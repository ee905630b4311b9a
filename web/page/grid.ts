// The core's picture in the page: its cells take clicks and keys, and a path can be laid over them.

import { shape } from "./dom.ts";
import type { Sample } from "./protocol.ts";

/** The change of row and column for each key. */
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};
/** A cell shrinks to fit the page, but no further than this share of its size. Then the picture scrolls. */
const LEAST_SCALE = 0.45;
const WALKER_COLOURS = 4;

export class Grid {
  readonly #frame: HTMLElement;
  /** In the order drawn. */
  #cells: SVGRectElement[] = [];
  #byName = new Map<string, SVGRectElement>();
  #columns = 1;
  /** The one cell that Tab reaches. */
  #current: SVGRectElement | undefined;
  readonly #cursor = shape("rect", { class: "cursor", rx: 4 });

  constructor(frame: HTMLElement, press: (cell: string) => void) {
    this.#frame = frame;
    const cellOf = ({ target }: Event): SVGRectElement | undefined =>
      target instanceof SVGRectElement && target.dataset.cell !== undefined ? target : undefined;

    frame.addEventListener("click", (event) => {
      const cell = cellOf(event);
      if (!cell) return;
      this.#moveTo(cell).focus({ preventScroll: true });
      press(cell.dataset.cell ?? "");
    });
    frame.addEventListener("keydown", (event) => {
      const [cell, arrow] = [cellOf(event), ARROWS[event.key]];
      if (!cell || !(arrow ?? ["Enter", " "].includes(event.key))) return;
      event.preventDefault();
      if (arrow) this.#moveTo(this.#neighbour(cell, arrow)).focus();
      else press(cell.dataset.cell ?? "");
    });
  }

  /** Shows a picture in place of the last, and gives its captions. The core has escaped every text in it. */
  draw(markup: string): string[] {
    const svg = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
    const hadFocus = this.#frame.contains(document.activeElement);
    const name = this.#current?.dataset.cell ?? "";
    this.#frame.replaceChildren(svg);
    svg.append(this.#cursor);
    svg.setAttribute("role", "group");
    svg.setAttribute("aria-label", "The grid. Arrow keys move, and Enter blocks or frees a cell.");
    svg.style.minWidth = `${Number(svg.getAttribute("width")) * LEAST_SCALE}px`;
    svg.style.minHeight = `${Number(svg.getAttribute("height")) * LEAST_SCALE}px`;

    this.#cells = [...svg.querySelectorAll<SVGRectElement>(".cells rect")];
    this.#byName = new Map(this.#cells.map((cell) => [key(cell.dataset.cell ?? ""), cell]));
    this.#columns = Number(this.#cells.at(-1)?.dataset.place?.split(" ")[2]) + 1;
    for (const cell of this.#cells) cell.style.setProperty("--heat", cell.dataset.heat ?? "0");

    const current = this.#byName.get(key(name)) ?? this.#cells[0];
    if (current) this.#moveTo(current);
    if (hadFocus) current?.focus({ preventScroll: true });
    return [...svg.querySelectorAll("desc")].map((caption) => caption.textContent);
  }

  clear(): void {
    this.#frame.replaceChildren();
  }

  /** Draws so many moves of each walker's path. */
  trace(sample: Sample, moves: number): void {
    const lines = sample.map(({ cells }, walker) => {
      const drawn = cells.slice(0, moves + 1).flatMap((cell) => this.#byName.get(cell.join()) ?? []);
      const side = drawn[0]?.width.baseVal.value ?? 0;
      const points = drawn.map(({ x, y }) => `${x.baseVal.value + side / 2},${y.baseVal.value + side / 2}`);
      const head = drawn.slice(-1).map((cell) => shape("rect", { ...box(cell, side / 12), rx: side / 4 }));
      // The first point comes twice, so that a path without moves is a dot.
      const line = shape("polyline", { points: [points[0], ...points].join(" "), "stroke-width": side / 2 });
      return shape("g", { class: `walker-${walker % WALKER_COLOURS}` }, line, ...head);
    });
    this.#frame.querySelector(".paths")?.replaceChildren(...lines);
  }

  /** Slices lie below one another, so the rows simply go on. */
  #neighbour(cell: SVGRectElement, [down, across]: [number, number]): SVGRectElement {
    const place = this.#cells.indexOf(cell);
    const column = (place % this.#columns) + across;
    return column < 0 || column >= this.#columns ? cell : (this.#cells[place + down * this.#columns + across] ?? cell);
  }

  #moveTo(cell: SVGRectElement): SVGRectElement {
    const before = this.#current;
    cell.setAttribute("tabindex", "0");
    if (before !== cell) before?.setAttribute("tabindex", "-1");
    for (const [name, value] of Object.entries(box(cell, 1))) this.#cursor.setAttribute(name, String(value));
    return (this.#current = cell);
  }
}

/** The coordinates with only commas between them. */
function key(cell: string): string {
  return cell.replace(/[() ]/g, "");
}

function box(cell: SVGRectElement, inset: number): Record<string, number> {
  const side = cell.width.baseVal.value - 2 * inset;
  return { x: cell.x.baseVal.value + inset, y: cell.y.baseVal.value + inset, width: side, height: side };
}
