import type { PlanarPose } from "@robot-control/geometry";
import { movedBy } from "@robot-control/kinematics";

/** Where the base is: in the map while it is localised, and otherwise in odometry's frame. */
export interface Fix {
  /** Such as `map:ID` or `odometry:ID`. */
  readonly frame: string;
  /** The frame, and how often the localiser has leapt in it. */
  readonly reference: string;
  readonly localised: boolean;
  readonly pose: PlanarPose;
  /** The origin of odometry's frame, and that frame's name. */
  readonly odometry: PlanarPose;
  readonly odometryFrame: string;
  /** Where the base stood at its first move, in odometry's frame. */
  readonly start: PlanarPose | undefined;
}

/** A pose that names its frame of reference. */
export interface Anchored {
  readonly frame: string;
  readonly pose: PlanarPose;
}

export const isOnMap = ({ frame }: Pick<Anchored, "frame">): boolean => frame.startsWith("map:");

/** In the present frame. Undefined if its own is not there now. */
export function poseNow({ frame, pose }: Anchored, fix: Fix | undefined): PlanarPose | undefined {
  if (frame === fix?.frame) return pose;
  return frame === fix?.odometryFrame ? movedBy(fix.odometry, pose) : undefined;
}
