// What VS Code calls.

import * as vscode from "vscode";

import { chooseInput, redrawAfterSaving, run, show } from "./commands";
import { Server } from "./server";
import { setting } from "./settings";

const server = new Server();

function isSpec(document: vscode.TextDocument): boolean {
  return vscode.languages.match([{ language: "ways" }, { pattern: setting("tomlSpecs") }], document) > 0;
}

export function activate(context: vscode.ExtensionContext): void {
  // Any TOML file wakes the extension, but only a spec needs the server.
  let isWanted = false;
  const serve = (): void => {
    isWanted ||= vscode.workspace.textDocuments.some(isSpec);
    if (isWanted) {
      void server.restart();
    }
  };

  context.subscriptions.push(
    vscode.commands.registerCommand("ways.run", run),
    vscode.commands.registerCommand("ways.show", show),
    vscode.commands.registerCommand("ways.chooseInput", chooseInput),
    vscode.commands.registerCommand("ways.restart", serve),
    vscode.workspace.onDidSaveTextDocument(redrawAfterSaving),
    vscode.workspace.onDidOpenTextDocument((document) => {
      if (!isWanted && isSpec(document)) {
        serve();
      }
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ways")) {
        serve();
      }
    }),
  );
  serve();
}

export function deactivate(): Promise<void> {
  return server.stop();
}
