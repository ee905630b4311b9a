// The open work and all that follows from it: each edit is checked, and then answered and drawn.

import { Activity } from "./activity.ts";
import { Answer } from "./answer.ts";
import type { Checked, Context, Tool } from "./context.ts";
import { find } from "./dom.ts";
import { Editor } from "./editor.ts";
import { Explanation } from "./explanation.ts";
import { Params } from "./params.ts";
import { Picture } from "./picture.ts";
import type { Analysis, Kind, Report, Task, Value, Work } from "./protocol.ts";
import { type Ending, Queue } from "./queue.ts";
import { Sequence } from "./sequence.ts";
import { connectTabs } from "./tabs.ts";

/** How long typing must pause before a run begins. */
const PAUSE = 120;

export class Workbench {
  /** It takes only short tasks, so the editor stays alive while the other two workers are busy. */
  readonly #checker: Queue;
  readonly #activities: Activity[] = [];
  readonly #editor: Editor;
  readonly #params: Params;
  readonly #answer: Answer;
  readonly #tools: Tool[];
  readonly #form = find("form", HTMLSelectElement);
  readonly #input = find("input", HTMLTextAreaElement);
  #tool: Tool;
  #checked: Checked | undefined;
  /** Counts the changes, so that what was found for older work is dropped. */
  #edition = 0;
  #isChecking = false;
  #timer: number | undefined;

  constructor(module: WebAssembly.Module, edited: (work: Work) => void) {
    const changed = (): void => {
      edited(this.work);
      this.#update();
    };
    this.#checker = new Queue(module);
    this.#editor = new Editor(find("editor"), { ask: (task) => this.ask(task), changed });
    this.#params = new Params(changed);
    this.#answer = new Answer(this.#context(module, "answer"));

    const context = this.#context(module, "tools");
    const picture = new Picture(context, (cell, inCase) => this.#edit({ kind: "toggle", cell, case: inCase }));
    const tools = { picture, explanation: new Explanation(context), sequence: new Sequence(context) };
    [this.#tool, this.#tools] = [picture, Object.values(tools)];
    connectTabs(["picture", "explanation", "sequence"], (name) => {
      this.#tool = tools[name];
      find("tools").classList.add("stale");
      if (this.#checked) void this.#tool.refresh(this.#checked);
    });

    this.#form.onchange = this.#input.oninput = changed;
    find("format").onclick = (): void => void this.#format();
    find("generate").onclick = (): void => void this.#generate();
  }

  get work(): Work {
    const form = this.#form.value === "toml" ? "toml" : "ways";
    return { form, spec: this.#editor.text, input: this.#input.value, params: this.#params.values };
  }

  load({ form, spec, input, params }: Work): void {
    [this.#form.value, this.#input.value] = [form, input];
    this.#editor.load(spec);
    this.#params.load(params);
    for (const tool of this.#tools) tool.reset();
    find("input-section").hidden = input === "";
    this.#update();
  }

  /** The value of a short task, which needs neither the input nor the params. */
  async ask<K extends Kind>(task: Task<K>): Promise<Value<K> | null> {
    const ending = await this.#checker.ask(task, { ...this.work, input: "", params: [] });
    return ending.kind === "done" ? ending.value : null;
  }

  #context(module: WebAssembly.Module, panel: string): Context {
    const stop = (): void => this.#activities.forEach((activity) => activity.stop());
    const again = (): void => this.#update();
    const activity = new Activity(new Queue(module), find(`${panel}-body`), find(`${panel}-status`), { stop, again });
    this.#activities.push(activity);
    return { editor: this.#editor, activity, checked: () => this.#checked };
  }

  #update(): void {
    this.#edition++;
    this.#checked = undefined;
    clearTimeout(this.#timer);
    for (const activity of this.#activities) activity.cancel();
    this.#answer.outdate();
    find("tools").classList.add("stale");
    if (!this.#isChecking) void this.#check();
  }

  /** One check runs at a time, and the last is of the latest text. */
  async #check(): Promise<void> {
    this.#isChecking = true;
    let ending: Ending<"analyze"> | undefined;
    while (!ending) ending = await this.#whileUnchanged({ kind: "analyze" }, { ...this.work, input: "" });
    this.#isChecking = false;

    const { highlights, reports, outline } = toAnalysis(ending);
    this.#editor.highlight(highlights);
    this.#answer.showChecked(reports);
    if (!outline) return;

    this.#params.show(outline.params);
    find("input-section").hidden =
      !outline.readsInput && this.#input.value === "" && document.activeElement !== this.#input;
    find("generate").hidden = !outline.readsInput;
    const checked = { work: withParams(this.work, outline.params), outline };
    this.#checked = checked;
    this.#timer = window.setTimeout(() => {
      void this.#answer.refresh(checked);
      void this.#tool.refresh(checked);
    }, PAUSE);
  }

  async #whileUnchanged<K extends Kind>(task: Task<K>, work: Work): Promise<Ending<K> | undefined> {
    const edition = this.#edition;
    const ending = await this.#checker.ask(task, work);
    return edition === this.#edition ? ending : undefined;
  }

  /** A task that gives a new text. It may come before the last edit is checked, so it finds the params itself. */
  async #edit(task: Task<"toggle">): Promise<Ending<"toggle"> | undefined> {
    const analysis = await this.#whileUnchanged({ kind: "analyze" }, this.work);
    return analysis && this.#whileUnchanged(task, withParams(this.work, toAnalysis(analysis).outline?.params ?? []));
  }

  /** Where a syntax mistake prevents it, that mistake is on the page already. */
  async #format(): Promise<void> {
    const ending = await this.#whileUnchanged({ kind: "format" }, this.work);
    if (ending?.kind === "done" && ending.value !== null) this.#editor.rewrite(ending.value);
  }

  async #generate(): Promise<void> {
    const checked = this.#checked;
    if (!checked) return;
    // A run that is about to begin would cancel this task.
    clearTimeout(this.#timer);
    const input = await this.#answer.generate(checked);
    if (this.#checked !== checked) return;
    if (input === undefined) return this.#tool.refresh(checked);

    this.#input.focus();
    this.#input.select();
    // It is deprecated, but nothing else makes an edit that can be undone.
    document.execCommand("insertText", false, input);
    find("generate").focus();
  }
}

function withParams(work: Work, declared: Work["params"]): Work {
  const names = new Set(declared.map(([name]) => name));
  return { ...work, params: work.params.filter(([name]) => names.has(name)) };
}

/** A crash of the checker is shown as a mistake without a place. */
function toAnalysis(ending: Ending<"analyze">): Analysis {
  if (ending.kind === "done") return ending.value ?? { highlights: [], reports: ending.reports, outline: null };
  const message = ending.kind === "crashed" ? ending.text : "The check was cancelled.";
  const crash: Report = { severity: "error", code: "crash", message, help: null, labels: [], repairs: [] };
  return { highlights: [], reports: [crash], outline: null };
}
