import type { PlanarPose } from "@robot-control/geometry";
import { gapBetween, rectangle } from "../base/outline.ts";
import { bodyAt } from "../base/robot-shape.ts";
import type { Box, World } from "../world.ts";
import { type Crossing, Person } from "./person.ts";
import type { RoomRobot } from "./room-robot.ts";

/** Beyond the robot's gap: a door shuts once the robot is nearer than the one, but never nearer than the other. */
const [SHUTS_WITHIN_M, STAYS_OPEN_WITHIN_M] = [0.8, 0.2];

export type WorldAt = (timeS: number, robotPose: PlanarPose) => World;

/** The world as a door shuts and a person crosses. */
export function happenings(still: World, robot: RoomRobot, leaf?: Box, crossing?: Crossing): WorldAt {
  let lastS = Number.POSITIVE_INFINITY;
  let person: Person | undefined;
  let isShut = false;
  let world = still;
  return (timeS, robotPose) => {
    if (timeS < lastS) [person, isShut] = [crossing && new Person(crossing, robot), false];
    lastS = timeS;
    person?.advanceTo(timeS, robotPose);
    if (leaf && !isShut) {
      const spareM = gapBetween(bodyAt(robot, robotPose), rectangle(leaf, leaf.length, leaf.width)) - robot.gapM;
      isShut = spareM < SHUTS_WITHIN_M && spareM > STAYS_OPEN_WITHIN_M;
    }
    const moving = [...(leaf && isShut ? [leaf] : []), ...(person ? [person.solid] : [])];
    const shown = world.solids.slice(still.solids.length);
    if (moving.length !== shown.length || moving.some((solid, at) => solid !== shown[at])) {
      world = { ...still, solids: [...still.solids, ...moving] };
    }
    return world;
  };
}
