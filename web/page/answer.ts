// The answer, with the mistakes and warnings of the spec and of its run.

import { type Checked, type Context, randomSeed } from "./context.ts";
import { find, paragraph } from "./dom.ts";
import type { Report } from "./protocol.ts";
import { distinct, reportCards } from "./reports.ts";

/** An answer of more characters is set in smaller type. */
const SHORT = 40;
const FEW_WARNINGS = 8;

export class Answer {
  readonly #context: Context;
  readonly #output = find("answer");
  /** The checker's reports on the spec as it is now. */
  #known: Report[] = [];

  constructor(context: Context) {
    this.#context = context;
  }

  /** The last answer stays, but faded, so that the page does not jump at each key. */
  outdate(): void {
    this.#context.activity.cancel();
    this.#output.classList.add("stale");
  }

  showChecked(reports: Report[]): void {
    this.#known = reports;
    if (reports.some((report) => report.severity === "error")) this.#print([]);
    this.#report([]);
  }

  async refresh({ work }: Checked): Promise<void> {
    const [lines, warnings]: [string[], Report[]] = [[], []];
    const result = await this.#context.activity.run({ kind: "run" }, work, (update) => {
      if (update.kind === "warning") {
        warnings.push(update.report);
        // Each redraw takes longer than the last, so many warnings wait for the end.
        if (warnings.length <= FEW_WARNINGS) this.#report(warnings);
      }
      if (update.kind !== "line") return;
      lines.push(update.text);
      this.#print(lines);
      // If the run is stopped, these lines must not pass for the whole answer.
      this.#output.classList.add("stale");
    });
    if (!result) return;
    this.#print(lines);
    const cut = result.value?.isCut ? ["The rest is too long for the page; `ways run` prints it all."] : [];
    this.#report([...result.errors, ...warnings], cut);
  }

  /** A random input for the spec. If there is none, the reports say why. */
  async generate({ work }: Checked): Promise<string | undefined> {
    const result = await this.#context.activity.run({ kind: "generate", seed: randomSeed() }, work);
    if (result?.value === null) this.#report(result.errors);
    return result?.value ?? undefined;
  }

  #print(lines: string[]): void {
    const text = lines.join("\n");
    this.#output.textContent = text;
    this.#output.className = text.length > SHORT || lines.length > 2 ? "long" : "";
  }

  #report(ofTheRun: Report[], notes: string[] = []): void {
    const { editor } = this.#context;
    const reports = distinct([...ofTheRun, ...this.#known]);
    editor.underline(reports);
    const sentences = notes.map((note) => paragraph("note", note));
    find("reports").replaceChildren(...sentences, ...reportCards(reports, editor));
  }
}
