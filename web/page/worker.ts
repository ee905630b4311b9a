// The worker's script. It gets the compiled module with each request, so it fetches nothing.

import { Core } from "./core.ts";
import type { Request } from "./protocol.ts";

/** An instance that has grown past this is dropped, which is the only way to give its memory back. */
const LARGE = 128 << 20;
/** Each case of an input begins several stages, and the page could not keep up with them all. */
const PROGRESS_PERIOD = 50;

let core: Core | undefined;

onmessage = ({ data: { module, request } }: MessageEvent<{ module: WebAssembly.Module; request: Request }>): void => {
  core ??= new Core(module);
  let lastProgress = -Infinity;
  const outcome = core.serve(request, (update) => {
    if (update.kind === "progress") {
      if (performance.now() - lastProgress < PROGRESS_PERIOD) return;
      lastProgress = performance.now();
    }
    postMessage(update);
  });
  if (core.size > LARGE) core = undefined;
  postMessage(outcome);
};
