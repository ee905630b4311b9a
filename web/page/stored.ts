// Work as JSON that comes from outside: from a link or from the browser's storage.

import type { Work } from "./protocol.ts";

/** The format of links and of saved work. A change that an older page would misread needs the next number. */
export const VERSION = 1;

/** The work that a parsed value holds, if it holds any. Unknown keys are left out. */
export function toWork(value: unknown): Work | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const { form, spec, input, params } = value as Record<string, unknown>;
  if (form !== "ways" && form !== "toml") return undefined;
  if (typeof spec !== "string" || typeof input !== "string") return undefined;
  return Array.isArray(params) && params.every(isParam) ? { form, spec, input, params } : undefined;
}

function isParam(value: unknown): value is [string, string] {
  return Array.isArray(value) && value.length === 2 && value.every((part) => typeof part === "string");
}
