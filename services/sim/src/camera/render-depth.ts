import {
  BODY_FROM_OPTICAL,
  compose,
  type DepthMap,
  type PlanarPose,
  type Random,
  rotationFromRpy,
  type Transform,
} from "@robot-control/geometry";
import type { World } from "../world.ts";
import { cast } from "./cast.ts";
import { senseDepth } from "./depth-sensor.ts";
import { DEFAULT_LENS, type Lens } from "./lens.ts";

/** The default lens's field of view and mount, with a 64th of its pixels. */
export const COARSE_LENS: Lens = { ...DEFAULT_LENS, width: 80, height: 60, focalPx: DEFAULT_LENS.focalPx / 8 };

/** Noisy depth alone, cheap enough for sweeps. `baseFromCamera` is of the optical frame. */
export function renderDepth(
  world: World,
  pose: PlanarPose,
  random: Random,
  lens = COARSE_LENS,
): { depth: DepthMap; baseFromCamera: Transform } {
  const { width, height, focalPx, forwardM, heightM, pitchRad } = lens;
  const camera = { width, height, fx: focalPx, fy: focalPx, cx: (width - 1) / 2, cy: (height - 1) / 2, distortion: [] };
  const values = senseDepth(cast(world, lens, pose), random, width / DEFAULT_LENS.width);
  const mount: Transform = { translation: [forwardM, 0, heightM], rotation: rotationFromRpy(0, pitchRad, 0) };
  return { depth: { camera, values, scaleM: 0.001 }, baseFromCamera: compose(mount, BODY_FROM_OPTICAL) };
}
