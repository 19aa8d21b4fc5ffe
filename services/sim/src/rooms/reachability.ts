import type { PlanarPose } from "@robot-control/geometry";
import { DEFAULT_BASE } from "../base/base.ts";
import { Obstacles } from "../base/obstacles.ts";
import { ahead, dropOutlinesOf, outlinesOf } from "../base/outline.ts";
import { bodyAt, swingOf } from "../base/robot-shape.ts";
import type { World } from "../world.ts";
import { type Arc, along, joinings } from "./arcs.ts";
import { discDistances } from "./disc-distances.ts";
import type { RoomRobot } from "./room-robot.ts";

/** Kept beyond the gap at each pose that is checked, which proves the gap between those poses. */
const MARGIN_M = 0.04;
const STEP_M = 0.12;
/** Poses that share such a bin count as one. */
const [BIN_M, BIN_RAD] = [0.06, Math.PI / 16];
const JOIN_WITHIN_M = 1.2;
const MAX_POSES = 4000;
/** Any route will do, so the search leans toward the goal. */
const GREED = 2;

interface Visit {
  readonly pose: PlanarPose;
  readonly costM: number;
  readonly parent?: Visit;
}

/** All that the body could hit, or fall into. */
export const dangersOf = (world: World): Obstacles =>
  new Obstacles([...outlinesOf(world, 0, DEFAULT_BASE.heightM), ...dropOutlinesOf(world)]);

/** True is a proof that not even the bare body gets there, however it moves. */
export function isCutOff(world: World, robot: RoomRobot, start: PlanarPose, goal: PlanarPose): boolean {
  const radiusM = Math.min(robot.lengthM, robot.widthM) / 2;
  const distanceFrom = discDistances(world.room, dangersOf(world).outlines, radiusM, ahead(goal, robot.offsetM));
  return distanceFrom(ahead(start, robot.offsetM)) === Number.POSITIVE_INFINITY;
}

/** Poses along a route that this drive can follow, and that keeps the gap throughout. Finding none proves nothing. */
export function findRoute(
  world: World,
  robot: RoomRobot,
  start: PlanarPose,
  goal: PlanarPose,
): PlanarPose[] | undefined {
  const dangers = dangersOf(world);
  const discM = Math.min(robot.lengthM, robot.widthM) / 2 + robot.gapM + MARGIN_M;
  const distanceFrom = discDistances(world.room, dangers.outlines, discM, ahead(goal, robot.offsetM));
  const radiusM = robot.drive === "ackermann" ? robot.minTurnRadiusM : 0;
  const sweptM = ({ distanceM, turnRad }: Arc): number => Math.abs(distanceM) + Math.abs(turnRad) * swingOf(robot);

  function isClear(from: PlanarPose, arc: Arc): boolean {
    const totalM = sweptM(arc);
    for (let leftM = totalM; leftM > 0; ) {
      const body = bodyAt(robot, along(from, arc, leftM / totalM));
      const spareM = dangers.gapTo(body, robot.gapM + MARGIN_M + leftM) - robot.gapM;
      if (spareM < MARGIN_M) return false;
      leftM -= spareM + MARGIN_M;
    }
    return true;
  }

  function joined(from: PlanarPose, arcs: Arc[]): PlanarPose[] | undefined {
    const poses = [from];
    for (const arc of arcs) {
      const [at, count] = [poses.at(-1)!, Math.ceil(sweptM(arc) / STEP_M)];
      if (!isClear(at, arc)) return undefined;
      for (let step = 1; step <= count; step++) poses.push(along(at, arc, step / count));
    }
    return poses;
  }

  const bend = STEP_M / (radiusM || 0.5);
  const arcs: Arc[] = [STEP_M, -STEP_M].flatMap((distanceM) =>
    [0, bend, -bend].map((turnRad) => ({ distanceM, turnRad })),
  );
  if (radiusM === 0) arcs.push({ distanceM: 0, turnRad: BIN_RAD }, { distanceM: 0, turnRad: -BIN_RAD });
  const binOf = ({ x, y, yaw }: PlanarPose): number =>
    (Math.round(x / BIN_M) * 4096 + Math.round(y / BIN_M)) * 32 + (Math.round(yaw / BIN_RAD) & 31);
  const seen = new Set([binOf(start)]);
  /** By rank in centimetres. */
  const waiting: Visit[][] = [];
  let best = Number.POSITIVE_INFINITY;
  function enqueue(visit: Visit): void {
    const rank = Math.round(100 * (visit.costM + GREED * distanceFrom(ahead(visit.pose, robot.offsetM))));
    if (!Number.isFinite(rank)) return;
    waiting[rank] ??= [];
    waiting[rank].push(visit);
    best = Math.min(best, rank);
  }

  if (dangers.gapTo(bodyAt(robot, start)) >= robot.gapM + MARGIN_M) enqueue({ pose: start, costM: 0 });
  for (let count = 0; count < MAX_POSES; count++) {
    while (best < waiting.length && !waiting[best]?.length) best++;
    const visit = waiting[best]?.pop();
    if (!visit) break;
    const { pose, costM } = visit;
    for (const ending of distanceFrom(ahead(pose, robot.offsetM)) < JOIN_WITHIN_M
      ? joinings(pose, goal, radiusM)
      : []) {
      const route = joined(pose, ending);
      if (!route) continue;
      for (let before = visit.parent; before; before = before.parent) route.unshift(before.pose);
      return route;
    }
    for (const arc of arcs) {
      const next = along(pose, arc);
      if (seen.has(binOf(next)) || !isClear(pose, arc)) continue;
      seen.add(binOf(next));
      enqueue({ pose: next, costM: costM + sweptM(arc), parent: visit });
    }
  }
  return undefined;
}
