import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** Where test/robot's camera sees its yellow block from the origin, in thousandths of the picture. */
export const YELLOW_BLOCK = { "4:3": [400, 367, 464, 467], "16:9": [399, 328, 464, 460] };

/** An OpenAI-compatible endpoint that gives one answer after a fixed time. It is for timing, and says nothing of accuracy. */
export async function startModelEndpoint(delayMs: number, box: number[] = YELLOW_BLOCK["4:3"]) {
  /** By key, so that each replica can be told apart. */
  const calls = new Map<string, { begun: number; inFlight: number }>();
  const server = createServer(async (request, response) => {
    const key = request.headers.authorization?.replace("Bearer ", "") ?? "";
    const count = calls.get(key) ?? calls.set(key, { begun: 0, inFlight: 0 }).get(key)!;
    const body = await buffer(request).catch(() => Buffer.alloc(0));
    count.begun++;
    count.inFlight++;
    if (delayMs > 0) await sleep(delayMs);
    count.inFlight--;
    // The baseline asks for a grid cell. This one lies on the table, to the right of the block.
    const answer = body.includes("grid cell") ? { x: 0.55, y: 0.48 } : [{ bbox_2d: box, label: "yellow block" }];
    response.setHeader("content-type", "application/json");
    response.end(
      JSON.stringify({ choices: [{ message: { content: JSON.stringify(answer) }, finish_reason: "stop" }] }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    url,
    calls,
    env: { ROBOT_CONTROL_VISION_BASE_URL: url, ROBOT_CONTROL_VISION_MODEL: "qwen3-vl" },
    close: () => server.close().closeAllConnections(),
  };
}
