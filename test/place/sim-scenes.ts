import { Direction, Relation } from "@robot-control/contracts/common";
import {
  BODY_FROM_OPTICAL,
  compose,
  IDENTITY,
  type Random,
  rotationFromRpy,
  seededRandom,
  type Vec3,
} from "@robot-control/geometry";
import { isWithinReach, judgeReach, Scene, surroundingsOf } from "@robot-control/pose-resolver";
import {
  type Box,
  cast,
  DEFAULT_LENS,
  DEFAULT_WORLD,
  type Lens,
  SimulatedBase,
  type Solid,
  senseDepth,
  trueBox,
  type World,
} from "@robot-control/sim";
import { placeIn, ROBOT } from "./place-in.ts";

const RADIUS_M = 0.025;
const RELATIONS = [Relation.LEFT_OF, Relation.RIGHT_OF, Relation.IN_FRONT_OF, Relation.BEHIND, Relation.NEXT_TO];
const GREY = [128, 128, 128] as const;

export const box = (
  x: number,
  y: number,
  bottomZ: number,
  length: number,
  width: number,
  height: number,
  yaw = 0,
): Box => ({
  name: "box",
  color: GREY,
  shape: "box",
  x,
  y,
  bottomZ,
  length,
  width,
  height,
  yaw,
});
export const cylinder = (
  x: number,
  y: number,
  bottomZ: number,
  radius: number,
  height: number,
  wall?: number,
): Solid => ({
  name: "cylinder",
  color: GREY,
  shape: "cylinder",
  x,
  y,
  bottomZ,
  radius,
  height,
  wall,
});
export const roomWith = (solids: Solid[]): World => ({ room: DEFAULT_WORLD.room, solids });

/** What the pose-resolver gets to see of a world from its origin, and the true box of each solid. */
export function look(world: World, lens: Lens = DEFAULT_LENS, seed = 1) {
  const { width, height, focalPx } = lens;
  const hits = cast(world, lens, { x: 0, y: 0, yaw: 0 });
  const camera = { width, height, fx: focalPx, fy: focalPx, cx: (width - 1) / 2, cy: (height - 1) / 2, distortion: [] };
  const mount = {
    translation: [lens.forwardM, 0, lens.heightM] as const,
    rotation: rotationFromRpy(0, lens.pitchRad, 0),
  };
  const depth = { camera, values: senseDepth(hits, seededRandom(seed)), scaleM: 0.001 };
  return { scene: new Scene(depth, compose(mount, BODY_FROM_OPTICAL)), boxOf: (index: number) => trueBox(hits, index) };
}

/** From a place to a solid's outline seen from above; negative inside. */
export function gapTo(solid: Solid, [x, y]: Vec3) {
  if (solid.shape !== "box") return Math.hypot(x - solid.x, y - solid.y) - solid.radius;
  const [cos, sin] = [Math.cos(solid.yaw), Math.sin(solid.yaw)];
  const along = Math.abs(cos * (x - solid.x) + sin * (y - solid.y)) - solid.length / 2;
  const across = Math.abs(cos * (y - solid.y) - sin * (x - solid.x)) - solid.width / 2;
  return Math.hypot(Math.max(along, 0), Math.max(across, 0)) + Math.min(Math.max(along, across), 0);
}

/** Two to six things on a table, or in one scene of four on the floor, seen by a camera of varying height and pitch. */
function randomScene(random: Random, maxTableDepthM: number) {
  const between = (least: number, most: number) => least + (most - least) * random();
  const isOnFloor = random() < 0.25;
  const table = box(
    between(0.65, 1.15),
    between(-0.25, 0.25),
    0,
    between(0.2, maxTableDepthM),
    between(0.5, 0.9),
    between(0.08, 0.25),
    between(-0.3, 0.3),
  );
  const surfaceZ = isOnFloor ? 0 : table.height;
  const things: Solid[] = [];
  for (let wanted = 2 + Math.floor(random() * 5), tries = 0; things.length < wanted && tries < 200; tries++) {
    const [x, y, size, kind] = [
      table.x + between(-0.25, 0.25),
      table.y + between(-0.4, 0.4),
      between(0.015, 0.045),
      random(),
    ];
    const fits = gapTo(table, [x, y, 0]) < -1.5 * size && things.every((other) => gapTo(other, [x, y, 0]) > 1.5 * size);
    if (!fits) continue;
    if (kind < 0.5) things.push(box(x, y, surfaceZ, 2 * size, between(1, 2) * size, between(0.02, 0.1), between(0, 3)));
    else if (kind < 0.8)
      things.push(cylinder(x, y, surfaceZ, size, between(0.03, 0.14), kind < 0.62 ? 0.004 : undefined));
    else things.push({ name: "ball", color: GREY, shape: "ball", x, y, bottomZ: surfaceZ, radius: size });
  }
  const heightM = surfaceZ + between(0.25, 0.5);
  const lens = {
    ...DEFAULT_LENS,
    heightM,
    pitchRad: Math.atan2(heightM - surfaceZ, table.x - 0.1) + between(-0.1, 0.1),
  };
  return { things, table: isOnFloor ? undefined : table, surfaceZ, lens };
}

/** Drives the simulated base, which stops on contact, through moves. It returns where a point of the world then lies. */
function afterMoves(
  world: World,
  moves: ReturnType<typeof judgeReach>["suggestedMoves"],
  [x, y, z]: Vec3,
  random: Random,
): Vec3 {
  const base = new SimulatedBase({ world, gain: 1, veerRadPerM: 0 });
  for (const { direction, distanceM, angleRad } of moves) {
    const sign = direction === Direction.FORWARD || direction === Direction.TURN_LEFT ? 1 : -1;
    // Each move misses by up to what motion allows itself: 5 mm and 0.5°.
    const timeS = distanceM > 0 ? (distanceM + 0.01 * (random() - 0.5)) / 0.2 : angleRad + 0.0175 * (random() - 0.5);
    base.command({ x: distanceM > 0 ? 0.2 * sign : 0, y: 0, yaw: distanceM > 0 ? 0 : sign });
    base.advanceTo(base.timeS + timeS);
    base.command({ x: 0, y: 0, yaw: 0 });
    base.advanceTo(base.timeS + 1);
  }
  const { pose } = base;
  const [cos, sin] = [Math.cos(pose.yaw), Math.sin(pose.yaw)];
  return base.hasTouched
    ? [Number.NaN, 0, 0]
    : [cos * (x - pose.x) + sin * (y - pose.y), cos * (y - pose.y) - sin * (x - pose.x), z];
}

/** The default arm reaches 0.3 m past the base's front, so no driving brings the back of a deeper table into reach. */
export function scoreOnSimScenes(count: number, maxTableDepthM = 0.3) {
  const score = {
    asked: 0,
    returned: 0,
    worstHeightM: 0,
    touching: 0,
    overhanging: 0,
    far: 0,
    advised: 0,
    warned: 0,
    broughtIntoReach: 0,
    faults: [] as string[],
  };
  for (let seed = 1; score.asked < count; seed++) {
    const random = seededRandom(seed);
    const { things, table, surfaceZ, lens } = randomScene(random, maxTableDepthM);
    const world = roomWith(table ? [...things, table] : things);
    const { scene, boxOf } = look(world, lens, seed);
    const anchor = boxOf(0);
    if (!anchor || anchor.x1 === 0 || anchor.x2 === lens.width) continue;
    const relation = RELATIONS[score.asked++ % RELATIONS.length];
    const { spot, reason } = placeIn(scene, { relation, anchors: [anchor] });
    if (!spot) {
      score.faults.push(`seed ${seed}, ${Relation[relation!]}: ${reason}`);
      continue;
    }
    score.returned++;
    score.worstHeightM = Math.max(score.worstHeightM, Math.abs(spot.point[2] - surfaceZ));
    const touched = things.find((thing) => gapTo(thing, spot.point) <= RADIUS_M);
    score.touching += Number(touched !== undefined);
    if (touched)
      score.faults.push(
        `seed ${seed}: ${spot.point} touches ${JSON.stringify(touched)}, seen by ${JSON.stringify(lens)}`,
      );
    score.overhanging += Number(table !== undefined && gapTo(table, spot.point) > -RADIUS_M);
    const { reachable, suggestedMoves, info } = judgeReach(ROBOT, spot.point, surroundingsOf(scene, ROBOT, IDENTITY));
    if (reachable) continue;
    score.far++;
    score.advised += Number(suggestedMoves.length > 0);
    score.warned += Number(info.includes("may stop short"));
    const isBrought = isWithinReach(ROBOT, afterMoves(world, suggestedMoves, spot.point, random));
    score.broughtIntoReach += Number(isBrought);
    if (!isBrought) score.faults.push(`seed ${seed}, ${table ? "table" : "floor"}: ${info}`);
  }
  return score;
}
