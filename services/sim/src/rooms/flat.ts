import type { PlanarPose, Random } from "@robot-control/geometry";
import type { Point } from "../base/outline.ts";
import { swingOf } from "../base/robot-shape.ts";
import { stair, tallBox, WALL_THICKNESS_M, wall, wallWithDoors } from "../furniture.ts";
import type { Box, Drop, World } from "../world.ts";
import { between, type Feature } from "./features.ts";
import type { RoomRobot } from "./room-robot.ts";

const NARROW_DOOR_SLACK_M = 0.15;
const SLIT_SHORT_BY_M = 0.08;

/** A flat before it is furnished. A wall runs across it, between the start and the goal. */
export interface Flat {
  readonly world: World;
  readonly start: PlanarPose;
  readonly goal: PlanarPose;
  /** The middle of each door. */
  readonly doors: readonly Point[];
  /** The direct way, as straight legs from door to door. */
  readonly legs: readonly (readonly [Point, Point])[];
  /** What closes the nearer door. */
  readonly leaf?: Box;
}

function closet({ x, y }: PlanarPose, halfM: number): Box[] {
  const corner = (at: number): Point => [x + (at % 4 < 2 ? halfM : -halfM), y + ((at + 1) % 4 < 2 ? halfM : -halfM)];
  return [0, 1, 2, 3].map((at) => wall(corner(at), corner(at + 1)));
}

/** Undefined if this draw does not fit together. */
export function drawFlat(random: Random, robot: RoomRobot, features: readonly Feature[]): Flat | undefined {
  const draw = (low: number, high: number): number => between(random, low, high);
  const has = (feature: Feature): boolean => features.includes(feature);
  const [maxX, maxY] = [draw(2.5, 3.5), draw(2, 2.5)];
  // The way along x in which the goal lies.
  const side = random() < 0.5 ? 1 : -1;
  const divide = draw(-0.2, 0.5);
  const wallX = side * divide;
  const insetM = swingOf(robot) + robot.gapM + 0.15;
  const poseIn = (from: number, to: number): PlanarPose => ({
    x: side * draw(from, to),
    y: draw(insetM - maxY, maxY - insetM),
    yaw: draw(-Math.PI, Math.PI),
  });
  const [start, goal] = [poseIn(insetM - maxX, divide - 1.6), poseIn(divide + 1.1, maxX - insetM)];

  const narrowM = robot.widthM + 2 * robot.gapM + NARROW_DOOR_SLACK_M;
  const wideM = Math.max(0.8, narrowM + 0.2) + draw(0, 0.15);
  const solids: Box[] = [];
  const splitY = random() < 0.5 ? draw(-0.4, 0.4) : undefined;
  const innerDoor: Point[] = [];
  if (splitY !== undefined) {
    const atM = draw(wideM / 2 + 0.3, maxX - divide - wideM / 2 - 0.2);
    solids.push(...wallWithDoors([wallX, splitY], [side * maxX, splitY], [{ atM, widthM: wideM }]));
    innerDoor.push([wallX + side * atM, splitY]);
  }
  const wayBy = (y: number): Point[] => [
    [start.x, start.y],
    [wallX, y],
    ...innerDoor.filter((door) => y > door[1] !== goal.y > door[1]),
    [goal.x, goal.y],
  ];
  const legsBy = (y: number) => wayBy(y).flatMap((to, at, way) => (at ? [[way[at - 1]!, to] as const] : []));
  const lengthBy = (y: number): number =>
    legsBy(y).reduce((total, [from, to]) => total + Math.hypot(to[0] - from[0], to[1] - from[1]), 0);

  const doorYs = Array.from({ length: has("shutting door") ? 2 : 1 }, () => draw(-1, 1) * (maxY - wideM / 2 - 0.2));
  doorYs.sort((a, b) => lengthBy(a) - lengthBy(b));
  const [nearY, openY] = [doorYs[0]!, doorYs.at(-1)!];
  const isByDoor = (y: number, withinM: number): boolean => doorYs.some((it) => Math.abs(it - y) < wideM / 2 + withinM);
  if (has("shutting door") && Math.abs(nearY - openY) < wideM + 0.6) return undefined;
  if (splitY !== undefined && isByDoor(splitY, 0.15)) return undefined;
  const slitM = Math.min(robot.lengthM, robot.widthM) - SLIT_SHORT_BY_M;
  const openM = has("goal through slit") ? slitM : has("narrow door") ? narrowM : wideM;
  const openings = doorYs.map((y) => ({ atM: y + maxY, widthM: y === openY ? openM : wideM }));
  solids.push(...wallWithDoors([wallX, -maxY], [wallX, maxY], openings));

  if (has("dead end")) {
    // A blind passage, which the straight line to the goal runs into.
    const y = start.y + ((goal.y - start.y) * (wallX - start.x)) / (goal.x - start.x);
    const [halfM, mouthX] = [narrowM / 2 + draw(0.15, 0.3), wallX - side * draw(0.8, 1.1)];
    if (isByDoor(y, halfM + 0.2) || Math.abs(y) + halfM > maxY) return undefined;
    solids.push(...[y - halfM, y + halfM].map((it) => wall([wallX, it], [mouthX, it], "dead end")));
  }
  const drops: Drop[] = [];
  if (has("goal beyond stair")) {
    if (splitY !== undefined && isByDoor(splitY, 0.3)) return undefined;
    const at = { x: wallX + side * (WALL_THICKNESS_M / 2 + 0.4), y: openY, yaw: side > 0 ? 0 : Math.PI };
    drops.push(stair(at, 0.8, wideM + 0.4));
  }
  if (has("goal walled in")) solids.push(...closet(goal, insetM + 0.1));
  if (has("goal in furniture")) solids.push(tallBox("cupboard", { ...goal, yaw: 0 }, 0.9, 0.8));

  return {
    world: { room: { minX: -maxX, maxX, minY: -maxY, maxY }, solids, drops },
    start,
    goal,
    doors: [...doorYs.map((y): Point => [wallX, y]), ...innerDoor],
    legs: [legsBy(nearY)[0]!, ...legsBy(openY).slice(1)],
    ...(has("shutting door") && { leaf: wall([wallX, nearY - wideM / 2], [wallX, nearY + wideM / 2], "door") }),
  };
}
