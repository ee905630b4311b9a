// The user's settings. `package.json` has their defaults.

import * as vscode from "vscode";

export function setting(name: "path" | "tomlSpecs" | "exampleTimeout"): string {
  return vscode.workspace.getConfiguration("ways").get(name, "");
}

/** Says that the command could not be run, and offers the setting that names it. */
export async function reportFailure(cause: unknown): Promise<void> {
  const reason = cause instanceof Error ? cause.message : String(cause);
  const message = `Cannot run "${setting("path")}". Install ways, or give its path in the settings. (${reason})`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "ways.path");
  }
}
