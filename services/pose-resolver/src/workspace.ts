import type { Settings } from "@robot-control/config";
import type { Vec3 } from "@robot-control/geometry";

type Range = readonly [least: number, most: number];

/** What placing needs to know of the robot. */
export interface Workspace {
  /** Along x, y and z of base_link. */
  readonly reach: readonly [Range, Range, Range];
  readonly sampleRadiusPx: number;
  readonly base: Settings["motion"];
}

export function workspaceFrom({ pose, motion }: Settings): Workspace {
  return {
    reach: [
      [pose.reach_min_x_m, pose.reach_max_x_m],
      [pose.reach_min_y_m, pose.reach_max_y_m],
      [pose.reach_min_z_m, pose.reach_max_z_m],
    ],
    sampleRadiusPx: pose.target_circle,
    base: motion,
  };
}

export function isWithinReach({ reach }: Workspace, point: Vec3, marginM = 0): boolean {
  return reach.every(([least, most], axis) => point[axis]! >= least + marginM && point[axis]! <= most - marginM);
}
