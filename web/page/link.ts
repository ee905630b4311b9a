// Work in the fragment of an address, which a browser sends to no server.

import type { Work } from "./protocol.ts";
import { VERSION, toWork } from "./stored.ts";

/** The most bytes of JSON in a link. */
const LIMIT = 500_000;

const BROKEN = "This link is broken; perhaps a part of it was cut off.";
const TOO_LARGE = "This link holds more than 500 kB, which is too much to open.";
const NEWER = "This link was made by a newer version of the playground, and this one cannot read it.";

/** Its message is for the user. */
export class LinkError extends Error {}

export async function toFragment(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > LIMIT) throw new LinkError("The spec and its input are over 500 kB, which is too much for a link.");
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function fromFragment(fragment: string): Promise<Work> {
  const [, version, base64] = /^#v([1-9]\d*)\.(.*)$/s.exec(fragment) ?? [];
  if (version === undefined || base64 === undefined) throw new LinkError(BROKEN);
  if (Number(version) > VERSION) throw new LinkError(NEWER);
  if (base64.length > 2 * LIMIT) throw new LinkError(TOO_LARGE);

  let work: Work | undefined;
  try {
    const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (it) => it.charCodeAt(0));
    work = toWork(JSON.parse(await inflate(packed)));
  } catch (error) {
    if (error instanceof LinkError) throw error;
  }
  if (!work) throw new LinkError(BROKEN);
  return work;
}

/** A few bytes can inflate a thousandfold, so they go in small pieces, and it stops at the limit. */
async function inflate(packed: Uint8Array<ArrayBuffer>): Promise<string> {
  let [read, size] = [0, 0];
  const pieces = new ReadableStream<BufferSource>({
    pull(controller): void {
      if (read >= packed.length) controller.close();
      else controller.enqueue(packed.subarray(read, (read += 1024)));
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    size += chunk.value.length;
    if (size > LIMIT) {
      await reader.cancel();
      throw new LinkError(TOO_LARGE);
    }
    chunks.push(chunk.value);
  }
  return new Blob(chunks).text();
}
