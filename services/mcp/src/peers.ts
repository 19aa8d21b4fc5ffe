import type { Logger, Settings } from "@robot-control/config";
import { CameraService } from "@robot-control/contracts/camera";
import { MotionService } from "@robot-control/contracts/motion";
import { PoseService } from "@robot-control/contracts/pose";
import { Peer } from "./peer.ts";
import { VisionPeer } from "./vision-peer.ts";

export type { Peer };

export interface Peers {
  camera: Peer<typeof CameraService>;
  vision: VisionPeer;
  pose: Peer<typeof PoseService>;
  motion: Peer<typeof MotionService>;
}

export const createPeers = (grpc: Settings["grpc"], log: Logger): Peers => ({
  camera: new Peer("camera", CameraService, grpc),
  vision: new VisionPeer(grpc, log),
  pose: new Peer("pose-resolver", PoseService, grpc),
  motion: new Peer("motion", MotionService, grpc),
});

/** Why the tools cannot all be called yet. Empty once they can. */
export async function readinessProblems(peers: Peers): Promise<string[]> {
  const expected: Peer[] = Object.values(peers).filter((peer) => !peer.offReason);
  const checks = await Promise.allSettled(expected.map((peer) => peer.checkHealth()));
  return checks.flatMap((check) => (check.status === "rejected" ? (check.reason as Error).message : []));
}
