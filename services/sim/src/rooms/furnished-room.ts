import { type PlanarPose, type Random, seededRandom } from "@robot-control/geometry";
import { bodyAt } from "../base/robot-shape.ts";
import type { World } from "../world.ts";
import { type Feature, featuresOf, isBar } from "./features.ts";
import { drawFlat } from "./flat.ts";
import { furnish } from "./furnish.ts";
import { happenings, type WorldAt } from "./happenings.ts";
import { drawCrossing } from "./person.ts";
import { dangersOf, findRoute, isCutOff } from "./reachability.ts";
import type { RoomRobot } from "./room-robot.ts";

export interface FurnishedRoom {
  /** As it is at the start. */
  readonly world: World;
  /**
   * Call it at each tick, with the true pose. It gives the same object while nothing changes. It remembers the trip so
   * far, and an earlier time than the last begins a new one.
   */
  readonly worldAt: WorldAt;
  readonly start: PlanarPose;
  readonly goal: PlanarPose;
  readonly features: readonly Feature[];
  /** True if this drive gets there and keeps its gap, also once the door has shut. False if not even its bare body can. */
  readonly reachable: boolean;
  /** The proof of `reachable`, which is not the shortest. */
  readonly route: readonly PlanarPose[] | undefined;
  /** What a lidar mapped earlier: open doors, no person, nothing low, and not all of the furniture. */
  readonly mapped: World;
}

const DRAWS = 500;

function drawRoom(random: Random, robot: RoomRobot, features: readonly Feature[]): FurnishedRoom | undefined {
  const flat = drawFlat(random, robot, features);
  if (!flat) return undefined;
  const { start, goal, leaf } = flat;
  const standing = features.includes("goal in furniture") ? [start] : [start, goal];
  if (standing.some((pose) => dangersOf(flat.world).gapTo(bodyAt(robot, pose)) < robot.gapM + 0.15)) return undefined;
  const furnished = furnish(flat, random, robot, features);
  if (!furnished) return undefined;
  const { world, mapped } = furnished;

  const reachable = !features.some(isBar);
  const shut = leaf ? { ...world, solids: [...world.solids, leaf] } : world;
  const route = reachable ? findRoute(shut, robot, start, goal) : undefined;
  if (reachable ? !route : !isCutOff(world, robot, start, goal)) return undefined;
  const crossing = route && features.includes("person") ? drawCrossing(shut, route, random, robot) : undefined;
  if (features.includes("person") && !crossing) return undefined;
  const worldAt = happenings(world, robot, leaf, crossing);
  return { world: worldAt(0, start), worldAt, start, goal, features, reachable, route, mapped };
}

/** A seeded flat with a trip through it, for sweeps. One seed in ten has a goal that cannot be reached. */
export function furnishedRoom(seed: number, robot: RoomRobot): FurnishedRoom {
  const random = seededRandom(seed);
  // A large robot may leave no room for all of the features.
  for (let features = featuresOf(seed, random); features.length > 0; features = features.slice(0, -1)) {
    for (let draw = 0; draw < DRAWS; draw++) {
      const room = drawRoom(random, robot, features);
      if (room) return room;
    }
  }
  throw new Error(`No flat of seed ${seed} has room for ${JSON.stringify(robot)}. Use a smaller robot or gap.`);
}
