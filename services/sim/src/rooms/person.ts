import type { PlanarPose, Random } from "@robot-control/geometry";
import { ahead, gapBetween, type Outline, type Point } from "../base/outline.ts";
import { bodyAt, swingOf } from "../base/robot-shape.ts";
import { post } from "../furniture.ts";
import type { Cylinder, World } from "../world.ts";
import { between } from "./features.ts";
import { dangersOf } from "./reachability.ts";
import type { RoomRobot } from "./room-robot.ts";

const RADIUS_M = 0.16;
/** Beyond the robot's gap: how near the person steps, which leaves a robot at 0.2 m/s room to brake. */
const SHYNESS_M = 0.15;
/** A person whom the robot holds up for this long turns round, so that neither waits for ever. */
const PATIENCE_S = 2;
const MAX_STEP_S = 0.02;

export interface Crossing {
  /** Where it meets the way, facing as the person walks. They rest `halfM` before it and after it. */
  readonly at: PlanarPose;
  readonly halfM: number;
  readonly speedMS: number;
  /** The person sets out when the robot is this near the crossing. */
  readonly cueM: number;
  /** How long they stand in the way. */
  readonly standS: number;
}

function placeOn({ at }: Crossing, metres: number): Point {
  const { x, y } = ahead(at, metres);
  return [x, y];
}

const discAt = (place: Point): Outline => ({ corners: [place], radius: RADIUS_M });

/** Across the route, between two places that leave it open. */
export function drawCrossing(
  world: World,
  route: PlanarPose[],
  random: Random,
  robot: RoomRobot,
): Crossing | undefined {
  const dangers = dangersOf(world);
  const distance = (a: PlanarPose, b: PlanarPose): number => Math.hypot(a.x - b.x, a.y - b.y);
  for (let tries = 0; tries < 40; tries++) {
    const on = route[Math.floor(random() * route.length)]!;
    const crossing = {
      at: { ...on, yaw: on.yaw + (random() < 0.5 ? 1 : -1) * between(random, 1.2, 1.9) },
      halfM: robot.widthM / 2 + robot.gapM + between(random, 0.45, 0.9),
      speedMS: between(random, 0.5, 1),
      cueM: swingOf(robot) + robot.gapM + between(random, 0.5, 0.9),
      standS: random() < 0.5 ? between(random, 2, 4) : 0,
    };
    if (distance(on, route[0]!) < crossing.cueM + 0.1 || distance(on, route.at(-1)!) < 0.6) continue;
    const ends = [placeOn(crossing, -crossing.halfM), placeOn(crossing, crossing.halfM)];
    const isAside = (end: Point): boolean =>
      route.every((pose) => gapBetween(bodyAt(robot, pose), discAt(end)) > robot.gapM + SHYNESS_M);
    if (dangers.gapTo({ corners: ends, radius: RADIUS_M }, 1) > 0 && ends.every(isAside)) return crossing;
  }
  return undefined;
}

/** Waits for the robot, and crosses its way once. */
export class Person {
  solid: Cylinder;
  #timeS = 0;
  #metres: number;
  /** Along the crossing, or 0 before setting out. */
  #way = 0;
  #standS: number;
  #heldS = 0;

  constructor(
    private readonly crossing: Crossing,
    private readonly robot: RoomRobot,
  ) {
    this.#metres = -crossing.halfM;
    this.#standS = crossing.standS;
    this.solid = post("person", placeOn(crossing, this.#metres), RADIUS_M, 1.7);
  }

  advanceTo(timeS: number, robotPose: PlanarPose): void {
    const { at, cueM } = this.crossing;
    const before = this.#metres;
    while (this.#way !== 0 && this.#timeS < timeS) {
      const untilS = Math.min(timeS, this.#timeS + MAX_STEP_S);
      this.#step(untilS - this.#timeS, robotPose);
      this.#timeS = untilS;
    }
    this.#timeS = timeS;
    if (this.#way === 0 && Math.hypot(robotPose.x - at.x, robotPose.y - at.y) < cueM) this.#way = 1;
    if (this.#metres !== before) this.solid = post("person", placeOn(this.crossing, this.#metres), RADIUS_M, 1.7);
  }

  #step(stepS: number, robotPose: PlanarPose): void {
    const { halfM, speedMS } = this.crossing;
    if (this.#metres >= 0 && this.#standS > 0) {
      this.#standS -= stepS;
      return;
    }
    const next = Math.min(Math.max(this.#metres + this.#way * speedMS * stepS, -halfM), halfM);
    if (next === this.#metres) return;
    const gapAt = (metres: number): number =>
      gapBetween(bodyAt(this.robot, robotPose), discAt(placeOn(this.crossing, metres)));
    const isHeld = gapAt(next) < this.robot.gapM + SHYNESS_M && gapAt(next) <= gapAt(this.#metres);
    this.#heldS = isHeld ? this.#heldS + stepS : 0;
    if (!isHeld) this.#metres = next;
    if (this.#heldS > PATIENCE_S) [this.#way, this.#heldS] = [-this.#way, 0];
  }
}
