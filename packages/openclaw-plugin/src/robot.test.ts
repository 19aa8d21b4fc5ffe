import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { callRobot } from "./robot.ts";

/** Drops the first two handshakes, as a robot that restarts does, and then every call in the given way. */
async function flakyRobot(dropsCalls: "before its headers" | "in mid-stream") {
  const seen = { handshakes: 0, calls: 0 };
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(405).end();
    const { id, method } = (await json(request)) as { id: number; method: string };
    if (method === "tools/call") {
      seen.calls++;
      if (dropsCalls === "before its headers") return void response.destroy();
      response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n\n", () => response.destroy());
    } else if (method !== "initialize") response.writeHead(202).end();
    else if (++seen.handshakes <= 2) response.destroy();
    else {
      const result = { protocolVersion: "2025-03-26", capabilities: {}, serverInfo: { name: "a", version: "1" } };
      response
        .writeHead(200, { "content-type": "application/json" })
        .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, url: new URL(`http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`) };
}

test.each(["before its headers", "in mid-stream"] as const)(
  "the handshake is tried again, and a move that is dropped %s never is",
  async (how) => {
    const { seen, url } = await flakyRobot(how);
    const { structuredContent } = await callRobot({ url }, { name: "Move", arguments: {} });
    expect(structuredContent).toMatchObject({ code: "unavailable", reason: expect.stringContaining("may have run") });
    expect(seen).toEqual({ handshakes: 3, calls: 1 });
  },
);
