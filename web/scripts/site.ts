// Where the built page is, and a server for it.

import { fileURLToPath } from "node:url";

import { context } from "esbuild";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const DIST = fileURLToPath(new URL("../dist", import.meta.url));

export interface Server {
  url: string;
  close: () => Promise<void>;
}

/** Serves the built page on loopback. Without a port, it takes the first free one from 8000. */
export async function serve(port?: number): Promise<Server> {
  const server = await context({ logLevel: "silent" });
  const listening = await server.serve({ servedir: DIST, host: "127.0.0.1", port });
  return { url: `http://127.0.0.1:${listening.port}/`, close: () => server.dispose() };
}
