import type { RunningMcp } from "@robot-control/mcp";

export function turnOffCamera({ peers }: RunningMcp): void {
  for (const peer of [peers.camera, peers.vision, peers.pose]) {
    peer.turnOff("The robot was started with --no-camera, so it cannot see. It can still drive.");
  }
}
