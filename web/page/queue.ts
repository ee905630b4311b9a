// A queue of requests for one worker, which is replaced when it crashes or its task is no longer wanted.

import type { Kind, Outcome, Request, Task, Update, Work } from "./protocol.ts";

/** An ended worker may keep its core and its memory for a while, so typing must not end one at each key. */
const RESTART_PERIOD = 1000;
/** Most tasks finish sooner than a new worker starts. */
const GRACE = 150;

export type Ending<K extends Kind = Kind> = Outcome<K> | { kind: "cancelled" };

interface Entry {
  request: Request;
  listen: (update: Update) => void;
  finish: (ending: Ending) => void;
}

export class Queue {
  readonly #module: WebAssembly.Module;
  #worker: Worker | undefined;
  #running: Entry | undefined;
  #waiting: Entry[] = [];
  #restartTimer: number | undefined;
  #lastRestart = -Infinity;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  ask<K extends Kind>(task: Task<K>, work?: Work, listen: (update: Update) => void = ignore): Promise<Ending<K>> {
    return new Promise<Ending>((finish) => {
      this.#waiting.push({ request: { task, work }, listen, finish });
      this.#next();
    });
  }

  /** Cancels every task. The one that runs may go on unheard for a moment. */
  cancel(): void {
    for (const entry of this.#waiting.splice(0)) entry.finish({ kind: "cancelled" });
    if (!this.#running) return;
    this.#running.finish({ kind: "cancelled" });
    this.#running.listen = ignore;
    const delay = Math.max(GRACE, this.#lastRestart + RESTART_PERIOD - performance.now());
    this.#restartTimer ??= window.setTimeout(() => this.#restart(), delay);
  }

  /** Cancels every task, and ends the one that runs at once. */
  stop(): void {
    this.cancel();
    if (this.#running) this.#restart();
  }

  #restart(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#lastRestart = performance.now();
    this.#advance();
  }

  #advance(): void {
    clearTimeout(this.#restartTimer);
    this.#restartTimer = this.#running = undefined;
    this.#next();
  }

  #next(): void {
    if (this.#running) return;
    this.#running = this.#waiting.shift();
    if (!this.#running) return;
    this.#worker ??= this.#start();
    this.#worker.postMessage({ module: this.#module, request: this.#running.request });
  }

  #start(): Worker {
    const worker = new Worker("worker.js");
    const hear = (event: Update | Outcome): void => {
      if (worker !== this.#worker) return;
      if (event.kind !== "done" && event.kind !== "crashed") return this.#running?.listen(event);
      this.#running?.finish(event);
      if (event.kind === "crashed") this.#restart();
      else this.#advance();
    };
    worker.onmessage = ({ data }: MessageEvent<Update | Outcome>): void => hear(data);
    worker.onerror = (error): void =>
      hear({ kind: "crashed", text: `The worker failed: ${error.message || "its script could not be loaded"}.` });
    return worker;
  }
}

function ignore(): undefined {
  return undefined;
}
