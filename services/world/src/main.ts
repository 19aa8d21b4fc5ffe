import type { Logger, Settings } from "@robot-control/config";
import { WorldService } from "@robot-control/contracts/world";
import { type RunningService, serve } from "@robot-control/rpc";
import { KeptFrames } from "./kept-frames.ts";
import { worldHandlers } from "./service.ts";

export interface WorldOptions {
  readonly settings: Settings;
  readonly log: Logger;
  readonly listen: string;
}

export async function startWorld({ settings, log, listen }: WorldOptions): Promise<RunningService> {
  const keptFrames = new KeptFrames(settings.pictures.kept_frames_mb * 1024 * 1024);
  const server = await serve(WorldService, worldHandlers(keptFrames), { ...settings.grpc, listen, log });
  return {
    address: server.address,
    async close() {
      await server.close();
      keptFrames.clear();
    },
  };
}
