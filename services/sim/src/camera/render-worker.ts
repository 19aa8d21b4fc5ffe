import { parentPort } from "node:worker_threads";
import { type PlanarPose, seededRandom } from "@robot-control/geometry";
import type { World } from "../world.ts";
import { cast } from "./cast.ts";
import { senseDepth } from "./depth-sensor.ts";
import type { Lens } from "./lens.ts";
import { shade } from "./shade.ts";

export interface RenderJob {
  readonly world: World;
  readonly lens: Lens;
  readonly pose: PlanarPose;
  readonly seed: number;
}

export interface Rendering {
  readonly rgb: Uint8Array;
  readonly depthMm: Uint16Array;
}

parentPort!.on("message", ({ world, lens, pose, seed }: RenderJob) => {
  const hits = cast(world, lens, pose);
  const random = seededRandom(seed);
  const [rgb, depthMm] = [shade(hits, random), senseDepth(hits, random)];
  parentPort!.postMessage({ rgb, depthMm } satisfies Rendering, [rgb.buffer, depthMm.buffer]);
});
