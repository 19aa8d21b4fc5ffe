import { Direction } from "@robot-control/contracts/common";
import { heightAbove, type Transform, toPlanar, type Vec3, wrapAngle } from "@robot-control/geometry";
import type { Robot } from "./reach.ts";
import type { Scene } from "./scene/scene.ts";
import { isFloor } from "./scene/surfaces.ts";

export interface Approach {
  readonly moves: { direction: Direction; distanceM: number; angleRad: number }[];
  /** The least gap that it leaves to a seen obstacle, up to the set gap. Zero is a collision. */
  readonly gapM: number;
}

/** The point ends this far inside the arm's limits, which allows for the moves' own errors. */
const INSIDE_REACH_M = 0.02;
/** A smaller gap is within the error of depth and of the moves, and so counts as none. */
const MIN_GAP_M = 0.015;
const HEADING_STEP_RAD = Math.PI / 90;
/** The base rolls over what is lower, and passes under what is higher. */
const [MIN_OBSTACLE_HEIGHT_M, MAX_OBSTACLE_HEIGHT_M] = [0.025, 0.4];

/** x and y, in today's base_link, of what the camera saw standing on the ground. A lidar may scan over such things. */
function findObstacles(scene: Scene, { base }: Robot, nowFromCapture: Transform): Float32Array {
  const { xyz } = scene.smooth;
  // A robot that stands on a table has that for its ground.
  const ground =
    scene.surfaces.find(isFloor) ??
    scene.surfaces.find(({ outline }) => outline.distanceTo(base.footprint_length_m / 2, 0) < base.obstacle_gap_m / 2);
  const { x: shiftX, y: shiftY, yaw } = toPlanar(nowFromCapture);
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  const takenCentimetres = new Set<number>();
  const obstacles: number[] = [];
  for (let at = 0; at < xyz.length; at += 3) {
    const x = xyz[at]!;
    const y = xyz[at + 1]!;
    const z = xyz[at + 2]!;
    const heightM = ground ? heightAbove(ground.plane, x, y, z) : z;
    if (!(heightM > MIN_OBSTACLE_HEIGHT_M && heightM < MAX_OBSTACLE_HEIGHT_M)) continue;
    const centimetre = (Math.round(x * 100) * 10_000 + Math.round(y * 100)) | 0;
    const isOwnBody = Math.abs(x) < base.footprint_length_m / 2 && Math.abs(y) < base.footprint_width_m / 2;
    if (isOwnBody || heightM < 3 * scene.flatnessAt(x, y, z) || takenCentimetres.has(centimetre)) continue;
    takenCentimetres.add(centimetre);
    obstacles.push(shiftX + cos * x - sin * y, shiftY + sin * x + cos * y);
  }
  return new Float32Array(obstacles);
}

/** The obstacles, found when first asked for. */
export function seenObstacles(scene: Scene, robot: Robot, nowFromCapture: Transform): () => Float32Array {
  let obstacles: Float32Array | undefined;
  return () => {
    obstacles ??= findObstacles(scene, robot, nowFromCapture);
    return obstacles;
  };
}

/** The gap that a straight drive along a heading leaves to what it drives toward. */
function gapOnDrive({ base }: Robot, obstacles: Float32Array, heading: number, distanceM: number): number {
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  let gapM = base.obstacle_gap_m;
  for (let at = 0; at < obstacles.length && gapM > 0 && distanceM !== 0; at += 2) {
    const aheadM = Math.sign(distanceM) * (cos * obstacles[at]! + sin * obstacles[at + 1]!);
    if (aheadM < 0) continue;
    const beyondM = Math.max(0, aheadM - Math.abs(distanceM) - base.footprint_length_m / 2);
    const asideM = Math.max(0, Math.abs(cos * obstacles[at + 1]! - sin * obstacles[at]!) - base.footprint_width_m / 2);
    gapM = Math.min(gapM, Math.sqrt(beyondM * beyondM + asideM * asideM));
  }
  return gapM < Math.min(MIN_GAP_M, base.obstacle_gap_m) ? 0 : gapM;
}

function toMoves({ base }: Robot, heading: number, distanceM: number): Approach["moves"] {
  const turn = {
    direction: heading > 0 ? Direction.TURN_LEFT : Direction.TURN_RIGHT,
    distanceM: 0,
    angleRad: Math.abs(heading),
  };
  const longestM = Math.min(base.max_distance_m, 0.8 * base.speed_m_s * base.max_duration_s);
  const legs = Math.ceil(Math.abs(distanceM) / longestM);
  const direction = distanceM > 0 ? Direction.FORWARD : Direction.BACKWARD;
  const leg = { direction, distanceM: Math.round((1000 * Math.abs(distanceM)) / legs) / 1000, angleRad: 0 };
  return [...(heading === 0 ? [] : [turn]), ...Array.from({ length: legs }, () => leg)];
}

/** A turn and a drive that bring a point into reach: the clearest, and then the quickest. Undefined if there is none. */
export function planApproach(robot: Robot, [x, y]: Vec3, obstacles: Float32Array): Approach | undefined {
  const { base } = robot;
  const inset = ([least, most]: readonly [number, number], byM: number): [number, number] =>
    most - least > 2 * byM ? [least + byM, most - byM] : [(3 * least + most) / 4, (least + 3 * most) / 4];
  const [nearest, farthest] = inset(robot.reach[0], INSIDE_REACH_M);
  // An error of heading grows with the distance.
  const [rightmost, leftmost] = inset(robot.reach[1], INSIDE_REACH_M + 0.02 * Math.hypot(x, y));
  const steps = Array.from({ length: 180 }, (_, step) => wrapAngle(step * HEADING_STEP_RAD));
  const centred = wrapAngle(Math.atan2(y, x) - Math.asin((rightmost + leftmost) / 2 / Math.hypot(x, y)));
  const plans = (base.drive === "ackermann" ? [0] : [...steps, centred])
    .flatMap((heading) => {
      const [aheadM, asideM] = [
        Math.cos(heading) * x + Math.sin(heading) * y,
        Math.cos(heading) * y - Math.sin(heading) * x,
      ];
      if (!(asideM >= rightmost && asideM <= leftmost)) return [];
      const exactM = aheadM - Math.min(Math.max(aheadM, nearest), farthest);
      const distanceM = Math.abs(exactM) < 0.005 ? 0 : exactM;
      // The camera cannot vouch for the floor behind, so backing up counts triple.
      const timeS =
        Math.abs(heading) / base.turn_speed_rad_s +
        (heading === 0 ? 0 : 1) +
        (Math.abs(distanceM) * (distanceM < 0 ? 3 : 1)) / base.speed_m_s;
      return { heading, distanceM, timeS, gapM: gapOnDrive(robot, obstacles, heading, distanceM) };
    })
    // Turning one's back on a far point, to reverse past it, would only hide the obstacles from this check.
    .filter(({ heading, distanceM }) => heading === 0 || distanceM > -nearest);
  const [best] = plans.sort((a, b) => Math.round(200 * (b.gapM - a.gapM)) || a.timeS - b.timeS);
  return best && { moves: toMoves(robot, best.heading, best.distanceM), gapM: best.gapM };
}
