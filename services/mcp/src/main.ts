import { setTimeout as sleep } from "node:timers/promises";
import type { Logger, Settings } from "@robot-control/config";
import type { RunningService } from "@robot-control/rpc";
import { BaseActivity } from "./base-activity.ts";
import { logCall } from "./call-log.ts";
import { createApp } from "./http/app.ts";
import { listen } from "./http/listen.ts";
import { OpenCalls } from "./http/open-calls.ts";
import { KeptFrames } from "./kept-frames.ts";
import { createPeers, type Peers } from "./peers.ts";
import { Pictures } from "./pictures/pictures.ts";
import { publishMotion } from "./publish-motion.ts";
import { Speaker } from "./speaker.ts";
import { ToolRunner } from "./tool-runner.ts";
import type { Robot } from "./tools/handler.ts";

/** Time for the last results to be written, before their connections are cut. */
const SHUTDOWN_GRACE_MS = 50;

export interface RunningMcp extends RunningService {
  url: string;
  /** Each counts as starting until it is given an address with `dial`, or is turned off. */
  peers: Peers;
  /** Runs any tool, and emits "call" with a record of each call, whoever made it. */
  runner: ToolRunner;
}

/** Starts the facade without its peers, so that Stop works whatever else is down. */
export async function startMcp({ settings, log }: { settings: Settings; log: Logger }): Promise<RunningMcp> {
  const robot: Robot = {
    settings,
    peers: createPeers(settings.grpc, log),
    pictures: await Pictures.open(settings, log),
    keptFrames: new KeptFrames(settings.pictures.kept_frames_mb * 1024 * 1024),
    activity: new BaseActivity(),
    speaker: new Speaker(settings.tts),
  };
  const runner = new ToolRunner(robot, log).on("call", (record) => logCall(log, record));
  runner.on("call", ({ picture, frame }) => {
    if (picture && frame) robot.keptFrames.noteShown(frame);
  });
  const openCalls = new OpenCalls();
  const app = await createApp(robot, runner, openCalls);
  const listening = await listen(app.routing, settings.mcp);
  const published = publishMotion(robot.peers, listening.port, settings, log);
  return {
    address: listening.address,
    url: `http://${listening.address}/mcp`,
    peers: robot.peers,
    runner,
    async close() {
      openCalls.cancelAll();
      robot.speaker.close();
      await sleep(SHUTDOWN_GRACE_MS);
      published.close();
      await listening.close();
      for (const peer of Object.values(robot.peers)) peer.close();
      robot.keptFrames.clear();
      await robot.pictures.close();
    },
  };
}
