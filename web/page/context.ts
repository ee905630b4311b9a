// What each panel is given.

import type { Activity } from "./activity.ts";
import type { Editor } from "./editor.ts";
import type { Outline, Work } from "./protocol.ts";

/** Work whose spec has no mistake. It has only the params that the spec declares. */
export interface Checked {
  work: Work;
  outline: Outline;
}

export interface Context {
  editor: Editor;
  activity: Activity;
  /** Nothing while the spec has a mistake, or is being checked. */
  checked: () => Checked | undefined;
}

/** One of the tabs. */
export interface Tool {
  /** Works out what it shows anew. */
  refresh(checked: Checked): Promise<void>;
  /** Forgets what belonged to the last document. */
  reset(): void;
}

export function randomSeed(): number {
  return Math.floor(Math.random() * 2 ** 32);
}
