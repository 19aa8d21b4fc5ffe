import type { Settings } from "@robot-control/config";
import { type RobotShape, shapeOf } from "../base/robot-shape.ts";

/** The robot that a room is made for. */
export interface RoomRobot extends RobotShape {
  /** The gap that it keeps to obstacles. */
  readonly gapM: number;
}

export const roomRobotOf = (motion: Settings["motion"]): RoomRobot => ({
  ...shapeOf(motion),
  gapM: motion.obstacle_gap_m,
});
