import type { Frame } from "@robot-control/contracts/common";
import type { VisionService } from "@robot-control/contracts/vision";
import type { CallOptions, Client } from "@robot-control/rpc";
import type { Call } from "../call.ts";
import type { Robot } from "./handler.ts";

/** Depth is nine tenths of a frame, so it is left out while vision has no use for it. If that has changed, it asks again. */
export async function askVision<Seen extends { ignoresDepth: boolean }>(
  frame: Frame,
  call: Call,
  { peers: { vision } }: Robot,
  ask: (client: Client<typeof VisionService>, frame: Frame, options: CallOptions) => Promise<Seen>,
): Promise<Seen> {
  const show = async (shown: Frame): Promise<Seen> => {
    const seen = await call.ask(vision, (client, options) => ask(client, shown, options));
    vision.ignoresDepth = seen.ignoresDepth;
    return seen;
  };
  if (!vision.ignoresDepth || !frame.depth) return show(frame);
  const seen = await show({ ...frame, depth: undefined });
  return seen.ignoresDepth ? seen : show(frame);
}
