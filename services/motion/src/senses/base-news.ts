import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import { movedBy } from "@robot-control/kinematics";
import type { Senses } from "./senses.ts";

const TURN_SPAN_S = 0.2;

export interface BaseNews {
  pose: PlanarPose;
  turnRadS: number;
  scans: { origin: PlanarPose; stepRad: number; rangesM: number[]; maxRangeM: number }[];
}

/** What a mapper needs of the senses: the pose, and each lidar's latest scan unless it is among those `told`. */
export function baseNews({ odometer, lidars }: Senses, told: WeakSet<object>): BaseNews {
  const { pose, timeS } = odometer.latest!;
  const scans = lidars.flatMap(({ latest: scan }) => {
    if (!scan?.isPlaced || told.has(scan)) return [];
    told.add(scan);
    const { origin, firstRad, sweep, stepRad, ranges, hits, maxRangeM } = scan.view;
    return {
      origin: movedBy(scan.measuredFrom, { x: origin[0], y: origin[1], yaw: firstRad }),
      stepRad: sweep * stepRad,
      // A return from the robot's own body shows nothing.
      rangesM: Array.from(ranges, (range, beam) => (hits[beam] || range === Infinity ? range : Number.NaN)),
      maxRangeM,
    };
  });
  return { pose, scans, turnRadS: wrapAngle(pose.yaw - odometer.poseAt(timeS - TURN_SPAN_S)!.yaw) / TURN_SPAN_S };
}
