// Starts and stops `ways lsp`.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { LanguageClient } from "vscode-languageclient/node";

import { reportFailure, setting } from "./settings";

export class Server {
  private client: LanguageClient | undefined;
  /** Starts and stops take turns, so that two quick restarts leave one server. */
  private latest: Promise<void> = Promise.resolve();

  restart(): Promise<void> {
    this.latest = this.stop()
      .then(() => this.start())
      .catch((cause: unknown) => void reportFailure(cause));
    return this.latest;
  }

  stop(): Promise<void> {
    this.latest = this.latest.then(async () => {
      const client = this.client;
      this.client = undefined;
      // A server that has died already cannot be stopped, and need not be.
      await client?.dispose().catch(() => undefined);
    });
    return this.latest;
  }

  private async start(): Promise<void> {
    const command = setting("path");
    // The client would report a missing command several times over, and not say what to do.
    await promisify(execFile)(command, ["lsp", "--help"]);
    const server = { command, args: ["lsp", "--timeout", setting("exampleTimeout")] };
    const documentSelector = [{ language: "ways" }, { scheme: "file", pattern: setting("tomlSpecs") }];
    this.client = new LanguageClient("ways", "ways", server, { documentSelector });
    await this.client.start();
  }
}
