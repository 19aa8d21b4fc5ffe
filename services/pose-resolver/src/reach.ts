import type { Settings } from "@robot-control/config";
import { Direction } from "@robot-control/contracts/common";
import { fromPlanar, invert, transformPoint, type Vec3 } from "@robot-control/geometry";
import { type Approach, planApproach } from "./approach.ts";
import type { Sight } from "./sight.ts";

type Range = readonly [least: number, most: number];

/** What placing needs to know of the robot. */
export interface Robot {
  /** Along x, y and z of base_link. */
  readonly reach: readonly [Range, Range, Range];
  readonly sampleRadiusPx: number;
  readonly base: Settings["motion"];
}

export interface Verdict {
  readonly reachable: boolean;
  readonly info: string;
  readonly suggestedMoves: Approach["moves"];
}

export function robotFrom({ pose, motion }: Settings): Robot {
  return {
    reach: [
      [pose.reach_min_x_m, pose.reach_max_x_m],
      [pose.reach_min_y_m, pose.reach_max_y_m],
      [pose.reach_min_z_m, pose.reach_max_z_m],
    ],
    sampleRadiusPx: pose.target_circle,
    base: motion,
  };
}

export function isWithinReach({ reach }: Robot, point: Vec3, marginM = 0): boolean {
  return reach.every(([least, most], axis) => point[axis]! >= least + marginM && point[axis]! <= most - marginM);
}

function passedLimits({ reach }: Robot, point: Vec3): string[] {
  const words = [
    [point[0] < 0 ? "behind the robot" : "too near", "too far ahead"],
    ["too far to the right", "too far to the left"],
    ["too low", "too high"],
  ];
  return reach.flatMap(([least, most], axis) => {
    const value = point[axis]!;
    if (value >= least && value <= most) return [];
    return `${words[axis]![value > most ? 1 : 0]} (${"xyz"[axis]} is ${value.toFixed(3)} m, and the arm covers ${least} to ${most})`;
  });
}

function caution({ base }: Robot, { moves, gapM }: Approach, sight: Sight): string {
  const drives = (way: Direction): boolean => moves.some(({ direction }) => direction === way);
  if (gapM < base.obstacle_gap_m)
    return ` They pass ${gapM.toFixed(2)} m from an obstacle, so the base may stop short.`;
  if (drives(Direction.FORWARD) && sight.obstacles().isCutOff) {
    return " But what stands ahead goes on below the picture, and may be too near: the base may stop short, or with no lidar hit it.";
  }
  return drives(Direction.BACKWARD) ? " The camera has not seen the floor behind the base." : "";
}

export function judgeReach(robot: Robot, point: Vec3, sight: Sight): Verdict {
  if (isWithinReach(robot, point)) return { reachable: true, info: "Within the arm's reach.", suggestedMoves: [] };
  const verdict = (advice: string, suggestedMoves: Approach["moves"] = []): Verdict => ({
    reachable: false,
    info: `Out of reach: ${passedLimits(robot, point).join(", and ")}. ${advice}`,
    suggestedMoves,
  });
  const [lowest, highest] = robot.reach[2];
  if (!(point[2] >= lowest && point[2] <= highest)) return verdict("No driving can bring it into reach.");
  const approach = planApproach(robot, point, sight.obstacles().xy);
  if (!approach) return verdict("No driving can bring it into reach, as this base cannot turn on the spot.");
  if (approach.gapM <= 0) {
    return verdict(
      "No driving can bring it into reach from this side, as the base would hit what is in the way. Pick a nearer spot, or come from another side.",
    );
  }
  const [x, y, z] = transformPoint(invert(fromPlanar(approach.end)), point);
  // Asking again would then find a new spot further on, and so on for ever.
  const next = sight.shows([x, y, z])
    ? "Ask again there, to check it."
    : "The camera will not see it from there, so use that point, and do not ask again.";
  const advice = `The suggested moves bring it into reach, at x ${x.toFixed(3)}, y ${y.toFixed(3)}.${caution(robot, approach, sight)} ${next}`;
  return verdict(advice, approach.moves);
}
