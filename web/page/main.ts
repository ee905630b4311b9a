// Starts the page, and decides which work is open: a link's, a draft, an example, or the welcome.

import { decompress } from "brotli/decompress";

import { element, find } from "./dom.ts";
import { type Draft, Drafts } from "./drafts.ts";
import { Library } from "./library.ts";
import { LinkError, fromFragment, toFragment } from "./link.ts";
import { dismissNotice, notify } from "./notice.ts";
import type { Work } from "./protocol.ts";
import welcome from "./welcome.ways";
import { Workbench } from "./workbench.ts";

const WELCOME: Work = { form: "ways", spec: welcome, input: "", params: [] };
const NOT_SAVED = "The browser's storage is full or turned off, so this work is not saved. Copy a link to keep it.";

function unedited(work: Work): Draft {
  return { key: null, saved: 0, work };
}

/** The work in the address, if it has any that can be read. */
async function takeLink(): Promise<Draft | undefined> {
  const fragment = location.hash;
  if (fragment === "") return undefined;
  // A reload must bring back the edits, and not the link again.
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const work = await fromFragment(fragment);
    dismissNotice();
    return unedited(work);
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    notify("bad", `${error.message} Your saved work is unchanged.`);
    return undefined;
  }
}

async function share(work: Work): Promise<void> {
  const field = element("input");
  try {
    field.value = new URL(await toFragment(work), location.href).href;
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    return notify("bad", error.message);
  }
  Object.assign(field, { readOnly: true, ariaLabel: "Link" });
  try {
    await navigator.clipboard.writeText(field.value);
    notify("good", "The link is copied.", field);
  } catch {
    notify("good", "Copy this link:", field);
  }
  field.focus();
  field.select();
}

async function start(): Promise<void> {
  const response = await fetch("core.bin");
  if (!response.ok) throw new Error(`core.bin gave the status ${response.status}`);
  const module = await WebAssembly.compile(new Uint8Array(decompress(new Uint8Array(await response.arrayBuffer()))));

  const drafts = new Drafts();
  let isSaved = true;
  const save = (work: Work): void => {
    const wasSaved = isSaved;
    isSaved = drafts.save(work);
    if (wasSaved && !isSaved) notify("bad", NOT_SAVED);
  };
  const bench = new Workbench(module, save);
  const open = (draft: Draft | undefined): void => {
    if (!draft || !(isSaved || confirm("The open work could not be saved. Replace it all the same?"))) return;
    isSaved = true;
    drafts.open(draft);
    bench.load(draft.work);
    if (draft.isUnsaved) save(draft.work);
  };

  new Library(drafts, {
    examples: async () => (await bench.ask({ kind: "examples" })) ?? [],
    openExample: (name) => void bench.ask({ kind: "example", name }).then((work) => work && open(unedited(work))),
    openDraft: open,
  });
  find("new").onclick = (): void => open(unedited(WELCOME));
  find("share").onclick = (): void => void share(bench.work);
  onhashchange = (): void => void takeLink().then(open);
  open((await takeLink()) ?? drafts.last() ?? unedited(WELCOME));
  document.body.classList.remove("loading");
}

find("dismiss").onclick = dismissNotice;
start().catch((error: unknown) => notify("bad", `The playground could not start: ${String(error)}`));
