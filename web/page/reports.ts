// Mistakes and warnings as a list, with their places and repairs as buttons.

import { button, element, paragraph, prose } from "./dom.ts";
import type { Editor } from "./editor.ts";
import type { Label, Report } from "./protocol.ts";

/** The reports must be about the editor's text as it is now. */
export function reportCards(reports: Report[], editor: Editor): HTMLElement[] {
  const text = editor.text;
  return reports.map(({ severity, code, message, help, labels, repairs }) => {
    const heading = element("p", "message", element("strong", "", severity), " ", ...prose(message));
    const card = element("div", `report ${severity}`, heading, ...labels.map((label) => place(label, editor)));
    card.dataset.code = code;
    if (help !== null) card.append(paragraph("help", help));
    card.append(...repairs.map((it) => button("repair", () => editor.repair(it, text), ...prose(it.title))));
    return card;
  });
}

function place({ file, line, column, text, quoted, range }: Label, editor: Editor): HTMLElement {
  const where = range
    ? button("link", () => editor.select(range), `line ${line}`)
    : element("span", "", file === "input" ? `input, line ${line}, column ${column}` : "param");
  return element("p", "place", where, " ", quoted && element("code", "", quoted), " ", ...prose(text));
}

/** The checker and a run may both give a warning. */
export function distinct(reports: Report[]): Report[] {
  return [...new Map(reports.map((it) => [JSON.stringify([it.code, it.message, it.labels]), it])).values()];
}
