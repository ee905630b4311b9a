// One instance of the WebAssembly module. `crate/browser.rs` is the other side.

import type { Kind, Outcome, Request, Update } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  serve(length: number): void;
}

type Event = Update | Outcome | { kind: "panic"; text: string };

const TOO_DEEP = "This spec nests too deeply for the browser's stack. The ways command has a larger one.";

/** After a crash its memory may be in any state, so it must not be used again. */
export class Core {
  readonly #exports: Exports;
  #request: Uint8Array = new Uint8Array();
  #hear: (event: Event) => void = () => undefined;

  constructor(module: WebAssembly.Module) {
    const decoder = new TextDecoder();
    // A pointer arrives as a signed integer.
    const bytes = (start: number, length: number): Uint8Array =>
      new Uint8Array(this.#exports.memory.buffer, start >>> 0, length);
    const page = {
      now: (): number => performance.now(),
      receive: (start: number): void => bytes(start, this.#request.length).set(this.#request),
      send: (start: number, length: number): void =>
        this.#hear(JSON.parse(decoder.decode(bytes(start, length))) as Event),
    };
    this.#exports = new WebAssembly.Instance(module, { page }).exports as unknown as Exports;
  }

  /** The bytes of its memory, which never shrinks. */
  get size(): number {
    return this.#exports.memory.buffer.byteLength;
  }

  serve<K extends Kind>(request: Request<K>, listen: (update: Update) => void): Outcome<K> {
    let outcome: Outcome = { kind: "crashed", text: "The core gave no answer." };
    let panic: string | undefined;
    this.#hear = (event): void => {
      if (event.kind === "panic") panic = event.text;
      else if (event.kind === "done" || event.kind === "crashed") outcome = event;
      else listen(event);
    };

    // Half of a surrogate pair has no UTF-8. Its stand-in is as long, so offsets hold.
    const json = JSON.stringify(request, (_, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    this.#request = new TextEncoder().encode(json);
    try {
      this.#exports.serve(this.#request.length);
    } catch (trap) {
      return { kind: "crashed", text: describe(trap, panic) };
    }
    return outcome;
  }
}

function describe(trap: unknown, panic: string | undefined): string {
  if (panic !== undefined) return `The run met a bug in ways: ${panic}`;
  // Browsers differ in what they throw when the stack is full.
  if (/call stack|recursion/i.test(String(trap))) return TOO_DEEP;
  return `The run broke off, most likely for lack of memory (${String(trap)}).`;
}
