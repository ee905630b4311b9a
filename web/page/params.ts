// A field for each `param`. An empty one shows the spec's own value, and leaves it in force.

import { element, find } from "./dom.ts";
import type { Work } from "./protocol.ts";

/** More fields would bury the page; the others can be changed in the spec. */
const MOST_FIELDS = 50;

export class Params {
  readonly #changed: () => void;
  readonly #fields = find("params");
  /** A value outlives its field, which goes away while its name is being edited. */
  #values = new Map<string, string>();
  #shown: string | undefined;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  get values(): Work["params"] {
    return [...this.#values].filter(([, value]) => value.trim() !== "");
  }

  load(values: Work["params"]): void {
    this.#values = new Map(values);
    this.show([]);
  }

  /** Keeps the fields, and so the focus, unless the spec's params have changed. */
  show(declared: Work["params"]): void {
    if (this.#shown === JSON.stringify(declared)) return;
    this.#shown = JSON.stringify(declared);
    find("params-section").hidden = declared.length === 0;
    this.#fields.replaceChildren(...declared.slice(0, MOST_FIELDS).map(([name, value]) => this.#field(name, value)));
  }

  #field(name: string, own: string): HTMLElement {
    const input = element("input");
    Object.assign(input, {
      value: this.#values.get(name) ?? "",
      placeholder: own,
      spellcheck: false,
      autocapitalize: "off",
    });
    input.oninput = (): void => {
      this.#values.set(name, input.value);
      this.#changed();
    };
    return element("label", "", element("code", "", `${name} =`), input);
  }
}
