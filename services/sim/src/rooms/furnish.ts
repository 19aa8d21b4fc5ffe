import type { PlanarPose, Random } from "@robot-control/geometry";
import { gapBetween, type Outline, rectangle } from "../base/outline.ts";
import { bodyAt } from "../base/robot-shape.ts";
import { lowBox, lowTable, post, stair, tallBox } from "../furniture.ts";
import type { Solid, World } from "../world.ts";
import { between, type Feature } from "./features.ts";
import type { Flat } from "./flat.ts";
import { dangersOf } from "./reachability.ts";
import type { RoomRobot } from "./room-robot.ts";

/** The camera does not show the floor this near, so nothing that only it can see starts there. */
const UNSEEN_M = 0.5;
const DOORWAY_M = 0.55;
const TRIES = 25;

/** The least and the greatest length of a side. */
const HAZARD_SIZES = { "table top": [0.6, 0.9], "low box": [0.2, 0.4], stair: [0.7, 0.9] } as const;

/** Puts hazards on the direct way, and tall furniture anywhere. Undefined if there is no room for them. */
export function furnish(
  { world: bare, start, goal, doors, legs }: Flat,
  random: Random,
  robot: RoomRobot,
  features: readonly Feature[],
): { world: World; mapped: World } | undefined {
  const draw = (low: number, high: number): number => between(random, low, high);
  const [solids, drops] = [[...bare.solids], [...(bare.drops ?? [])]];
  const world = { room: bare.room, solids, drops };
  const fits = (outline: Outline, fromStartM: number): boolean =>
    gapBetween(outline, bodyAt(robot, start)) > Math.max(fromStartM, robot.gapM + 0.15) &&
    gapBetween(outline, bodyAt(robot, goal)) > robot.gapM + 0.15 &&
    doors.every((door) => gapBetween(outline, { corners: [door], radius: DOORWAY_M }) > 0) &&
    dangersOf(world).gapTo(outline, 1) > 0.01;

  function onTheWay(): PlanarPose {
    const [[x1, y1], [x2, y2]] = legs[Math.floor(random() * legs.length)]!;
    const share = draw(0.2, 0.8);
    const yaw = Math.atan2(y2 - y1, x2 - x1) + draw(-0.5, 0.5);
    return { x: x1 + share * (x2 - x1) + draw(-0.07, 0.07), y: y1 + share * (y2 - y1) + draw(-0.07, 0.07), yaw };
  }
  for (const [hazard, [least, most]] of Object.entries(HAZARD_SIZES)) {
    if (!features.includes(hazard as Feature)) continue;
    const [length, width] = [draw(least, most), draw(least, most)];
    const at = Array.from({ length: TRIES }, onTheWay).find((it) => fits(rectangle(it, length, width), UNSEEN_M));
    if (!at) return undefined;
    if (hazard === "stair") drops.push(stair(at, length, width));
    else if (hazard === "low box") solids.push(lowBox(at, length, width, draw(0.06, 0.09)));
    else solids.push(...lowTable(at, length, width, draw(0.15, 0.21)));
  }

  const { maxX, maxY } = bare.room;
  const tall: Solid[] = [];
  for (let tries = 0, wanted = draw(4, 7); tries < TRIES && tall.length < wanted; tries++) {
    const isByWall = random() < 0.6;
    const [length, width] = isByWall ? [draw(0.6, 1.5), draw(0.3, 0.6)] : [draw(0.25, 0.5), draw(0.25, 0.5)];
    const at = { x: draw(-maxX, maxX), y: draw(-maxY, maxY), yaw: draw(0, Math.PI) };
    if (isByWall && random() < 0.5) Object.assign(at, { y: Math.sign(at.y) * (maxY - width / 2 - 0.02), yaw: 0 });
    else if (isByWall) Object.assign(at, { x: Math.sign(at.x) * (maxX - width / 2 - 0.02), yaw: Math.PI / 2 });
    if (!fits(rectangle(at, length, width), 0)) continue;
    const isRound = !isByWall && random() < 0.5;
    const piece = isRound
      ? post("bin", [at.x, at.y], Math.min(length, width) / 2, 0.45)
      : tallBox(isByWall ? "cabinet" : "stool", at, length, width, draw(0.4, 1.2));
    tall.push(piece);
    solids.push(piece);
  }
  if (tall.length < 3) return undefined;
  const newer = tall.slice(0, tall.length > 5 ? 2 : 1);
  const mapped = solids.filter((it) => !newer.includes(it) && it.name !== "table top" && it.name !== "low box");
  return { world, mapped: { room: bare.room, solids: mapped } };
}
