import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** A stand-in for the model hub. `from` is the first byte asked for. */
export async function fileServer(respond: (response: ServerResponse, from: number) => void) {
  const offsets: number[] = [];
  const server = createServer((request, response) => {
    offsets.push(Number(/\d+/.exec(request.headers.range ?? "0")![0]));
    respond(response, offsets.at(-1)!);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, offsets };
}

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "vision-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
