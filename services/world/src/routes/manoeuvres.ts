import type { Settings } from "@robot-control/config";
import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import type { Goal } from "@robot-control/kinematics";
import { apart, driveBy, isSameWay, type Leg, ORIGIN, seenFrom, spinBy } from "@robot-control/kinematics";

type Motion = Settings["motion"];

/** A route's arcs are this much wider than the base can steer, which leaves it room to correct. */
const STEERING_RESERVE = 1.15;
/** For a base that could also turn on the spot. */
const EASY_RADIUS_M = 0.3;
/** An Ackermann base counts as aligned within this, as the last degree can cost a whole manoeuvre. */
const ALIGNED_RAD = 0.06;
const LONGEST_SLIDE_M = 0.5;
/** As metres of driving: the time that coming to rest and setting off takes, and a change of steering. */
const [STOP_COST, STEERING_COST] = [0.25, 0.015];

export const arcRadiusOf = ({ drive, min_turn_radius_m }: Motion): number =>
  drive === "ackermann" ? STEERING_RESERVE * min_turn_radius_m : EASY_RADIUS_M;

/** What passing from each leg to the next costs. */
export function changeCost(legs: readonly Leg[], before?: Leg): number {
  return legs.reduce((sum, { course }, at) => {
    const last = (legs[at - 1] ?? before)?.course;
    if (!last || (last.x === course.x && last.y === course.y && last.yaw === course.yaw)) return sum;
    return sum + (isSameWay(last, course) ? STEERING_COST * Math.abs(last.yaw - course.yaw) : STOP_COST);
  }, 0);
}

const turnedTo = (angleRad: number): number => (angleRad + 4 * Math.PI + 1e-6) % (2 * Math.PI);

/** Each way that is an arc, a line and an arc (Dubins), forward or backward. With no heading to end on, the last arc is left out. */
export function arcLineArc(from: PlanarPose, goal: Goal, radiusM: number, way: number): Leg[][] {
  const flip = way < 0 ? Math.PI : 0;
  const to = seenFrom({ ...from, yaw: from.yaw + flip }, { ...goal, yaw: (goal.yaw ?? 0) + flip });
  return [1, -1].flatMap((first) =>
    (goal.yaw === undefined ? [0] : [1, -1]).flatMap((last) => {
      const [x, y] = [
        to.x - last * radiusM * Math.sin(to.yaw),
        to.y + last * radiusM * Math.cos(to.yaw) - first * radiusM,
      ];
      const asideM = (first - last) * radiusM;
      const lineM = Math.sqrt(x * x + y * y - asideM * asideM);
      if (Number.isNaN(lineM)) return [];
      const heading = Math.atan2(y, x) + Math.atan2(asideM, lineM);
      return [
        [
          ...driveBy(radiusM * turnedTo(first * heading), first / radiusM, way),
          ...driveBy(lineM, 0, way),
          ...driveBy(radiusM * turnedTo(last * (to.yaw - heading)), last / radiusM, way),
        ],
      ];
    }),
  );
}

function oneArc(from: PlanarPose, goal: Goal, radiusM: number): Leg[][] {
  const { x, y, yaw } = seenFrom(from, { yaw: 0, ...goal } as PlanarPose);
  const [way, turn, chordM] = [Math.sign(x), 2 * Math.atan(y / x), apart({ x, y }, ORIGIN)];
  const lengthM = Math.abs(turn) < 1e-6 ? chordM : (chordM * turn) / (2 * Math.sin(turn / 2));
  const isAligned = goal.yaw === undefined || Math.abs(wrapAngle(yaw - turn)) < ALIGNED_RAD;
  return isAligned && Math.abs(turn) * radiusM <= lengthM ? [driveBy(lengthM, turn / lengthM, way)] : [];
}

/** The ways from a pose straight to a goal that this base can drive, obstacles aside. */
export function endings(from: PlanarPose, goal: Goal, motion: Motion): Leg[][] {
  const radiusM = arcRadiusOf(motion);
  const arcs = [1, -1].flatMap((way) => arcLineArc(from, goal, radiusM, way));
  if (motion.drive === "ackermann") return [...arcs, ...oneArc(from, goal, radiusM)];
  const [lengthM, bearing] = [apart(from, goal), Math.atan2(goal.y - from.y, goal.x - from.x)];
  const face = (yaw: number): Leg[] => spinBy(wrapAngle((goal.yaw ?? yaw) - yaw));
  if (lengthM < 0.003) return [face(from.yaw)];
  const lines = [1, -1].map((way) => {
    const yaw = bearing + (way < 0 ? Math.PI : 0);
    return [...spinBy(wrapAngle(yaw - from.yaw)), ...driveBy(lengthM, 0, way), ...face(yaw)];
  });
  if (motion.drive !== "holonomic" || lengthM > LONGEST_SLIDE_M) return [...lines, ...arcs];
  const aside = bearing - (goal.yaw ?? from.yaw);
  return [
    ...lines,
    ...arcs,
    [...face(from.yaw), { course: { x: Math.cos(aside), y: Math.sin(aside), yaw: 0 }, amount: lengthM }],
  ];
}

/** The small moves that a search in tight places is made of. */
export function smallMoves(motion: Motion, stepM: number): Leg[] {
  const sharpest = 1 / arcRadiusOf(motion);
  const drives = [
    ...[0, 0.4, -0.4, 1, -1].flatMap((share) => driveBy(stepM, share * sharpest)),
    ...[0, 1, -1].flatMap((share) => driveBy(stepM, share * sharpest, -1)),
  ];
  const spins = motion.drive === "ackermann" ? [] : [1, -1].flatMap((way) => spinBy((way * Math.PI) / 8));
  const slides =
    motion.drive === "holonomic" ? [1, -1].map((y) => ({ course: { x: 0, y, yaw: 0 }, amount: stepM })) : [];
  return [...drives, ...spins, ...slides];
}
