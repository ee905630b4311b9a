// Runs and shows the spec in the active editor.

import * as path from "node:path";
import * as vscode from "vscode";

import { draw, lacksInput, page } from "./picture";
import { reportFailure, setting } from "./settings";

interface Preview {
  panel: vscode.WebviewPanel;
  drawing?: AbortController;
}

/** Both maps are keyed by the path of a spec. */
const inputs = new Map<string, string>();
const previews = new Map<string, Preview>();

/** The command reads files, so the spec is saved first. A button in an editor's title passes its `uri`. */
async function savedSpec(uri = vscode.window.activeTextEditor?.document.uri): Promise<string | undefined> {
  if (!uri) {
    void vscode.window.showInformationMessage("Open a spec first.");
    return undefined;
  }
  const document = await vscode.workspace.openTextDocument(uri);
  return (document.isDirty || document.isUntitled ? await vscode.workspace.save(uri) : uri)?.fsPath;
}

function files(spec: string): string[] {
  const input = inputs.get(spec);
  return input ? [spec, input] : [spec];
}

async function askForInput(spec: string): Promise<boolean> {
  const defaultUri = vscode.Uri.file(path.dirname(spec));
  const title = `Input for ${path.basename(spec)}`;
  const [chosen] = (await vscode.window.showOpenDialog({ defaultUri, title })) ?? [];
  if (chosen) {
    inputs.set(spec, chosen.fsPath);
  }
  return chosen !== undefined;
}

export async function chooseInput(uri?: vscode.Uri): Promise<void> {
  const spec = await savedSpec(uri);
  if (spec && (await askForInput(spec))) {
    await redraw(spec);
  }
}

/** A task has a terminal, for typed input, progress and Ctrl-C, and needs no shell to quote for. */
export async function run(uri?: vscode.Uri): Promise<void> {
  const spec = await savedSpec(uri);
  if (!spec) {
    return;
  }
  const execution = new vscode.ProcessExecution(setting("path"), ["run", ...files(spec)], { cwd: path.dirname(spec) });
  const task = new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, path.basename(spec), "ways", execution);
  task.presentationOptions = { clear: true, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}

export async function show(uri?: vscode.Uri): Promise<void> {
  const spec = await savedSpec(uri);
  if (!spec) {
    return;
  }
  if (previews.has(spec)) {
    previews.get(spec)?.panel.reveal(undefined, true);
  } else {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const preview: Preview = { panel: vscode.window.createWebviewPanel("ways.show", path.basename(spec), place) };
    preview.panel.onDidDispose(() => {
      preview.drawing?.abort();
      previews.delete(spec);
    });
    previews.set(spec, preview);
  }

  const needsInput = await redraw(spec);
  if (needsInput && !inputs.has(spec) && (await askForInput(spec))) {
    await redraw(spec);
  }
}

export async function redrawAfterSaving({ uri }: vscode.TextDocument): Promise<void> {
  await Promise.all([...previews.keys()].filter((spec) => files(spec).includes(uri.fsPath)).map(redraw));
}

/** Draws a spec anew if it is shown, and says whether it lacked input. */
async function redraw(spec: string): Promise<boolean> {
  const preview = previews.get(spec);
  if (!preview) {
    return false;
  }
  preview.drawing?.abort();
  const { signal } = (preview.drawing = new AbortController());
  try {
    const progress = { location: vscode.ProgressLocation.Window, title: "ways show" };
    const picture = await vscode.window.withProgress(progress, () => draw(setting("path"), files(spec), signal));
    signal.throwIfAborted();
    preview.panel.webview.html = page(picture);
    return lacksInput(picture);
  } catch (cause) {
    if (!signal.aborted) {
      void reportFailure(cause);
    }
    return false;
  }
}
