// The tab that says how the answer is found.

import type { Checked, Context, Tool } from "./context.ts";
import { element, find, paragraph } from "./dom.ts";
import { reportCards } from "./reports.ts";

export class Explanation implements Tool {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  reset(): void {
    find("explanation").replaceChildren();
  }

  async refresh({ work }: Checked): Promise<void> {
    const result = await this.#context.activity.run({ kind: "explain" }, work);
    if (!result) return;
    const noPaths = result.warnings.filter((warning) => warning.code === "ways::no_paths");
    find("tools").classList.remove("stale");
    find("explanation").replaceChildren(
      ...reportCards([...result.errors, ...noPaths], this.#context.editor),
      ...result.notes.map((note) => paragraph("note", note)),
      ...hangingLines(result.value ?? ""),
    );
  }
}

/** The lines of a text that is laid out for a terminal. One that wraps goes on below its last column. */
export function hangingLines(text: string): HTMLElement[] {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => {
      const made = element("div", "terminal-line", line);
      made.style.setProperty("--indent", `${/^.{0,24} {2}(?=\S)/.exec(line)?.[0].length ?? 0}ch`);
      return made;
    });
}
