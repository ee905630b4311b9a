// Asks `ways show` for a picture, and makes a page of what it says. Nothing here needs VS Code.

import { execFile } from "node:child_process";

interface Report {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
}

/** What `ways show --svg - --json` writes. */
export interface Picture {
  svg?: string;
  reports: Report[];
}

const LARGEST_OUTPUT = 256 << 20;
const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** `files` are the spec and perhaps its input. It fails only if the command cannot be run, or is aborted. */
export function draw(command: string, files: string[], signal?: AbortSignal): Promise<Picture> {
  return new Promise((resolve, reject) => {
    const options = { maxBuffer: LARGEST_OUTPUT, signal };
    const child = execFile(command, ["show", "--svg", "-", "--json", "--", ...files], options, (error, output) => {
      // A mistake in the spec gives a failing status too, with its reports on standard output.
      try {
        resolve(JSON.parse(output) as Picture);
      } catch {
        reject(error ?? new Error(`${command} wrote no JSON`));
      }
    });
    child.stdin?.end();
  });
}

export function lacksInput(picture: Picture): boolean {
  return picture.reports.some((report) => report.code === "ways::missing_input");
}

/** The picture goes in as an image and the reports as text, so nothing from a spec becomes markup. */
export function page({ svg, reports }: Picture): string {
  const image = svg && `<img alt="the grid" src="data:image/svg+xml;base64,${Buffer.from(svg).toString("base64")}">`;
  const texts = reports.map(({ severity, message, help }) => `${severity}: ${message}\n${help ?? ""}`);
  return [
    "<!doctype html>",
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    "<style>img { margin-top: 1em; background: white } pre { white-space: pre-wrap }</style>",
    image ?? "",
    ...texts.map((text) => `<pre>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</pre>`),
  ].join("\n");
}
