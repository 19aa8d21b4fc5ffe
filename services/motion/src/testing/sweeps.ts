import { Direction, FailureCode } from "@robot-control/contracts/common";
import { type PlanarPose, type Random, seededRandom } from "@robot-control/geometry";
import { type BaseTraits, SimulatedBase, SimulatedLidar, type Solid, type World } from "@robot-control/sim";
import type { Command, Plan } from "../control/plan.ts";
import { between } from "./sensor-faults.ts";
import { drive, poseAlong, simulateMove, type Trial, turn } from "./simulated-move.ts";

/** Half are spread evenly, and half by their logarithm, as the small moves are the hard ones. */
const sizeBetween = (random: Random, low: number, high: number): number =>
  random() < 0.5 ? between(random, low, high) : low * (high / low) ** random();

function randomCommand(random: Random, holonomic: boolean): Command {
  if (random() < 0.5) return turn((random() < 0.5 ? 1 : -1) * sizeBetween(random, 1, 720));
  const directions = [Direction.FORWARD, Direction.BACKWARD, Direction.LEFT, Direction.RIGHT];
  return drive(sizeBetween(random, 0.02, 3), directions[Math.floor(random() * (holonomic ? 4 : 2))]);
}

/** With the speed and acceleration limits, and no lag. */
export function shortestTimeS({ goal, maxSpeed, acceleration }: Plan): number {
  const peak = Math.min(maxSpeed, Math.sqrt(goal * acceleration));
  return goal / peak + peak / acceleration;
}

export const allowedTimeS = (plan: Plan): number => 1.1 * shortestTimeS(plan) + 0.5;

const EDGE_CASES = [drive(0.02), drive(3), turn(1), turn(-1), turn(179), turn(-179), turn(180), turn(360), turn(720)];

/** Moves in the open, from any heading, with odometry at 10 Hz. Every fourth base is holonomic. */
export function accuracySweep(count: number, traits: Partial<BaseTraits>): Trial[] {
  return Array.from({ length: count }, (_, seed) => {
    const random = seededRandom(1000 + seed);
    const holonomic = seed % 4 === 3;
    const yaw = seed % 5 === 0 ? (179 * Math.PI) / 180 : between(random, -Math.PI, Math.PI);
    const start = { x: between(random, -5, 5), y: between(random, -5, 5), yaw };
    const base = new SimulatedBase({ ...traits, holonomic, start, seed });
    const command = EDGE_CASES[seed] ?? randomCommand(random, holonomic);
    return simulateMove(command, { base, seed, settings: { drive: holonomic ? "holonomic" : "differential" } });
  });
}

export function clutteredRoom(random: Random): World {
  const solids = Array.from({ length: 8 + Math.floor(random() * 14) }, (): Solid => {
    const size = (low: number, high: number): number => between(random, low, high);
    const place = {
      name: "clutter",
      color: [0, 0, 0],
      x: size(-2, 2),
      y: size(-2, 2),
      bottomZ: 0,
      height: 0.4,
    } as const;
    const kind = random();
    if (kind < 0.4)
      return { ...place, shape: "box", length: size(0.05, 0.7), width: size(0.05, 0.4), yaw: size(0, 3.2) };
    // The thin ones are the legs of chairs.
    return { ...place, shape: "cylinder", radius: kind < 0.7 ? size(0.008, 0.02) : size(0.03, 0.2) };
  });
  return { room: { minX: -2, maxX: 2, minY: -2, maxY: 2 }, solids };
}

export interface ClutterTrial extends Trial {
  readonly touched: boolean;
  readonly wasBlocked: boolean;
  /** By ground truth: the least gap along the whole path that was asked for, and along the one that was driven. */
  readonly pathClearanceM: number;
  readonly keptClearanceM: number;
}

export function pathClearanceM(base: SimulatedBase, start: PlanarPose, plan: Plan): number {
  const metresPerUnit = plan.axis === "yaw" ? 0.2 : 1;
  const end = Math.min(plan.goal, 2 * Math.PI);
  let least = base.clearanceM(poseAlong(start, plan, end));
  for (let progress = 0; progress < end && least > 0; ) {
    const gap = base.clearanceM(poseAlong(start, plan, progress));
    least = Math.min(least, gap);
    progress += Math.max(gap - least, 0.002) / metresPerUnit;
  }
  return least;
}

const MOVES_PER_ROOM = 10;

/** Each move starts where the last one ended, so that many start beside what blocked the one before. */
export function clutterSweep(count: number): ClutterTrial[] {
  return Array.from({ length: count / MOVES_PER_ROOM }, (_, room) => {
    const random = seededRandom(5000 + room);
    const holonomic = room % 4 === 3;
    const start = { x: 0, y: 0, yaw: between(random, -Math.PI, Math.PI) };
    let world = clutteredRoom(random);
    const base = new SimulatedBase({ holonomic, start, world, seed: room });
    while (base.clearanceM() < 0.05) {
      world = clutteredRoom(random);
      base.setWorld(world);
    }
    const mount = { x: between(random, -0.08, 0.08), y: 0, yaw: [0, Math.PI, Math.PI / 2][room % 3]! };
    const lidar = new SimulatedLidar({ mount }, room);
    const settings = { drive: holonomic ? "holonomic" : "differential" } as const;
    return Array.from({ length: MOVES_PER_ROOM }, (_, move) => {
      const from = base.pose;
      let keptClearanceM = Infinity;
      let steps = 0;
      const meanwhile = (): void => {
        if (steps++ % 5 === 0) keptClearanceM = Math.min(keptClearanceM, base.clearanceM());
      };
      const trial = simulateMove(randomCommand(random, holonomic), {
        base,
        world,
        lidar,
        settings,
        meanwhile,
        seed: move,
      });
      const wasBlocked = trial.outcome.failure?.code === FailureCode.BLOCKED;
      return {
        ...trial,
        touched: base.hasTouched,
        wasBlocked,
        keptClearanceM,
        pathClearanceM: pathClearanceM(base, from, trial.plan),
      };
    });
  }).flat();
}
