import type { PlanarPose } from "@robot-control/geometry";

const STEP_M = 0.03;
const MAX_PLACES = 1000;

/** The last 30 m of the path, from the odometry that was heard anyway. */
export class Trail {
  /** x and y of each place in turn. */
  readonly xy: number[] = [];

  add(pose: PlanarPose | undefined): void {
    if (!pose || Math.hypot(pose.x - (this.xy.at(-2) ?? Infinity), pose.y - (this.xy.at(-1) ?? 0)) < STEP_M) return;
    if (this.xy.push(pose.x, pose.y) > 2 * MAX_PLACES) this.xy.splice(0, 2);
  }
}
