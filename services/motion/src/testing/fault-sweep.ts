import { Direction } from "@robot-control/contracts/common";
import { type PlanarPose, type Random, seededRandom } from "@robot-control/geometry";
import { outOf, type Point } from "@robot-control/kinematics";
import { SimulatedBase, SimulatedLidar, type World } from "@robot-control/sim";
import type { Command } from "../control/plan.ts";
import type { Ranges } from "../senses/scan-view.ts";
import { between, FAULTS, QUIRKS, sector, together } from "./sensor-faults.ts";
import type { Fault } from "./sensor-link.ts";
import { drive, simulateMove, type Trial, turn } from "./simulated-move.ts";
import { clutteredRoom, pathClearanceM } from "./sweeps.ts";

export interface FaultTrial extends Trial {
  readonly seed: number;
  /** The faults or the quirk, and the place. */
  readonly names: string[];
  readonly touched: boolean;
  /** Before the contact, a scan that no fault had touched showed what was hit. */
  readonly wasShown: boolean;
  readonly pathClearanceM: number;
}

const pick = <Item>(random: Random, items: Item[]): Item => items[Math.floor(random() * items.length)]!;

const PLACES: Record<string, (random: Random) => World> = {
  "a cluttered room": clutteredRoom,
  "a long corridor": (random) => {
    const halfM = between(random, 0.4, 1);
    return { room: { minX: -40, maxX: 40, minY: -halfM, maxY: halfM }, solids: [] };
  },
  "a hall with a few posts": (random) => ({
    room: { minX: -40, maxX: 40, minY: -40, maxY: 40 },
    solids: Array.from({ length: 4 }, (_, quarter) => ({
      name: "post",
      color: [0, 0, 0],
      shape: "cylinder",
      radius: 0.12,
      x: (quarter & 1 ? 1 : -1) * between(random, 0, 4),
      y: (quarter & 2 ? 1 : -1) * between(random, 0, 4),
      bottomZ: 0,
      height: 1,
    })),
  }),
};

function lidarsFor(random: Random, seed: number): SimulatedLidar[] {
  const traits = { noiseM: between(random, 0.003, 0.015), beams: pick(random, [240, 360, 360, 500]) };
  const mounts =
    random() < 0.2
      ? [
          { x: 0.12, y: 0, yaw: 0 },
          { x: -0.12, y: 0, yaw: Math.PI },
        ]
      : [{ x: between(random, -0.08, 0.08), y: 0, yaw: pick(random, [0, Math.PI, Math.PI / 2]) }];
  return mounts.map((mount, index) => new SimulatedLidar({ ...traits, mount }, 2 * seed + index));
}

/** Each of a pair looks outwards, and gives no reading through the body. */
const bodyBetween = (count: number): Fault<Ranges> | undefined =>
  count > 1 ? sector(Math.PI, 1, Number.NaN) : undefined;

function randomCommand(random: Random, isTight: boolean): Command {
  if (random() < 0.25) return turn((random() < 0.5 ? 1 : -1) * between(random, 5, 270));
  return drive(between(random, isTight ? 0.5 : 0.05, 2.5), random() < 0.6 ? Direction.FORWARD : Direction.BACKWARD);
}

function trial(seed: number, isFaulty: boolean): FaultTrial {
  const random = seededRandom(90_000 + 2 * seed + Number(isFaulty));
  const place = isFaulty && random() < 0.8 ? "a cluttered room" : pick(random, Object.keys(PLACES));
  const isAlong = place === "a long corridor" && !isFaulty;
  const start: PlanarPose = {
    x: 0,
    y: 0,
    yaw: isAlong ? between(random, -0.03, 0.03) : between(random, -Math.PI, Math.PI),
  };
  let world = PLACES[place]!(random);
  const base = new SimulatedBase({ start, world, seed, commandLagS: between(random, 0.03, 0.15) });
  while (base.clearanceM() < 0.03) {
    world = PLACES[place]!(random);
    base.setWorld(world);
  }
  const lidar = lidarsFor(random, seed);
  const table = isFaulty ? FAULTS : QUIRKS;
  const names = Array.from({ length: 1 + (seed % 2) * Number(isFaulty) }, () => pick(random, Object.keys(table)));
  const parts = names.map((name) => ({
    faults: table[name]!(random),
    fromS: isFaulty && random() < 0.7 ? between(random, 0, 4) : -Infinity,
  }));

  const soundUntilS = Math.min(...parts.map(({ faults, fromS }) => (faults.scan && isFaulty ? fromS : Infinity)));
  const shown: Point[] = [];
  const record: Fault<Ranges> = (message, elapsedS, sensor) => {
    const { ranges, angle_min, angle_increment } = message.data;
    const [toBase, toWorld] = [outOf(lidar[sensor]!.traits.mount), outOf(base.pose)];
    for (const [beam, range] of elapsedS < soundUntilS && isFaulty && !base.hasTouched ? ranges.entries() : []) {
      const angle = angle_min + beam * angle_increment;
      if (range < Infinity) shown.push(toWorld(toBase([range * Math.cos(angle), range * Math.sin(angle)])));
    }
    return [message];
  };
  const always = [{ scan: bodyBetween(lidar.length) }, { scan: record }].map((faults) => ({
    faults,
    fromS: -Infinity,
  }));
  const faults = together([...always, ...parts]);
  const result = simulateMove(randomCommand(random, isFaulty), {
    base,
    world,
    lidar,
    seed,
    faults,
    warmUpS: 0.6,
    odometryPeriodS: pick(random, [0.02, 0.05, 0.1]),
  });
  const { lengthM, widthM } = base.traits;
  const isAtContact = (point: Point): boolean => {
    const [cos, sin, dx, dy] = [
      Math.cos(base.pose.yaw),
      Math.sin(base.pose.yaw),
      point[0] - base.pose.x,
      point[1] - base.pose.y,
    ];
    return Math.abs(cos * dx + sin * dy) < lengthM / 2 + 0.02 && Math.abs(cos * dy - sin * dx) < widthM / 2 + 0.02;
  };
  return {
    ...result,
    seed,
    names: [...names, place],
    touched: base.hasTouched,
    wasShown: base.hasTouched && shown.some(isAtContact),
    pathClearanceM: pathClearanceM(base, start, result.plan),
  };
}

/** Every other move has two faults. Most begin during the move, and the rest were there before it. */
export const faultSweep = (count: number, firstSeed = 0): FaultTrial[] =>
  Array.from({ length: count }, (_, at) => trial(firstSeed + at, true));

/** Sound but noisy sensors, each with one quirk, in rooms, corridors and halls. */
export const quirkSweep = (count: number, firstSeed = 0): FaultTrial[] =>
  Array.from({ length: count }, (_, at) => trial(firstSeed + at, false));
