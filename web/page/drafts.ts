// Saved work. Each draft has a key of its own, and a tab writes only over what it last saw there.

import type { Work } from "./protocol.ts";
import { VERSION, toWork } from "./stored.ts";

const DRAFT = "ways.draft.";
/** In the tab's own storage: what it shows, edited or not. */
const OPEN = "ways.open";

export interface Draft {
  /** Null until the work is edited. */
  key: string | null;
  /** When it was last edited, in milliseconds since 1970. */
  saved: number;
  work: Work;
  /** Set where only the tab's own storage took it. */
  isUnsaved?: boolean;
}

export class Drafts {
  #open: Draft | undefined;

  /** The latest comes first. Those of a newer version, and broken ones, are left alone. */
  list(): Draft[] {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    const drafts = keys.filter((key) => key.startsWith(DRAFT)).flatMap((key) => read(() => localStorage, key) ?? []);
    return drafts.sort((one, other) => other.saved - one.saved);
  }

  /** What this tab showed before a reload, or else the latest draft. */
  last(): Draft | undefined {
    return read(() => sessionStorage, OPEN) ?? this.list()[0];
  }

  /** Makes it the one that edits go to. No saved draft changes. */
  open(draft: Draft): void {
    this.#open = draft;
    write(() => sessionStorage, OPEN, draft);
  }

  /** Gives false if the browser refuses to keep it. */
  save(work: Work): boolean {
    const before = this.#open;
    const stored = before?.key ? read(() => localStorage, before.key) : undefined;
    // Another tab may have changed the draft since, and then both versions are kept.
    const isOurs = JSON.stringify(stored?.work) === JSON.stringify(before?.work);
    const key = (isOurs ? stored?.key : null) ?? DRAFT + crypto.getRandomValues(new Uint32Array(2)).join("-");

    const draft = { key, saved: Date.now(), work };
    const isKept = write(() => localStorage, key, draft);
    if (isKept) this.#open = draft;
    write(() => sessionStorage, OPEN, { ...draft, isUnsaved: !isKept });
    return isKept;
  }

  remove({ key }: Draft): void {
    if (key !== null) localStorage.removeItem(key);
  }
}

/** Even to name a storage throws where the user has forbidden it. */
function read(storage: () => Storage, name: string): Draft | undefined {
  const record = attempt(() => JSON.parse(storage().getItem(name) ?? "") as Record<string, unknown> | null);
  const work = toWork(record?.work);
  if (!work || record?.version !== VERSION || typeof record.saved !== "number") return undefined;
  const key = typeof record.key === "string" ? record.key : null;
  return { key, saved: record.saved, work, isUnsaved: record.isUnsaved === true };
}

function write(storage: () => Storage, name: string, draft: Draft): boolean {
  const done = attempt(() => {
    storage().setItem(name, JSON.stringify({ version: VERSION, ...draft }));
    return true;
  });
  return done ?? false;
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
