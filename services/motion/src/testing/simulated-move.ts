import { settingsWith } from "@robot-control/config";
import { Direction, FailureCode } from "@robot-control/contracts/common";
import { type PlanarPose, seededRandom } from "@robot-control/geometry";
import type { Velocity } from "@robot-control/kinematics";
import { AxisMove } from "../control/axis-move.ts";
import type { Behaviour } from "../control/behaviour.ts";
import { type Command, type MotionSettings, type Plan, planMove } from "../control/plan.ts";
import { CONTROL_PERIOD_S, type Outcome, Runner } from "../control/runner.ts";
import { refused } from "../drive-base.ts";
import { Senses } from "../senses/senses.ts";
import { SensorLink, type SensorRig } from "./sensor-link.ts";

export interface Rig extends SensorRig {
  readonly settings?: Partial<MotionSettings>;
  /** Sets the sensors' phases and the loop's jitter. */
  readonly seed?: number;
  /** How long the sensors are heard before the move. */
  readonly warmUpS?: number;
  /** In place of the command's own. */
  readonly behaviour?: Behaviour;
  /** Runs before each step. */
  readonly meanwhile?: (elapsedS: number, runner: Runner) => void;
}

export interface Trial {
  readonly plan: Plan;
  readonly outcome: Outcome;
  readonly durationS: number;
  readonly commands: readonly (Velocity & { readonly timeS: number })[];
  /** By ground truth, from the goal, once the base is at rest. */
  readonly errorM: number;
  readonly errorRad: number;
}

export const drive = (distanceM: number, direction = Direction.FORWARD): Command => ({
  direction,
  distanceM,
  angleRad: 0,
});
export const turn = (angleDeg: number): Command => ({
  direction: angleDeg > 0 ? Direction.TURN_LEFT : Direction.TURN_RIGHT,
  distanceM: 0,
  angleRad: (Math.abs(angleDeg) * Math.PI) / 180,
});

/** The pose after `progress` of a perfect move. */
export function poseAlong({ x, y, yaw }: PlanarPose, { axis, sign }: Plan, progress: number): PlanarPose {
  if (axis === "yaw") return { x, y, yaw: yaw + sign * progress };
  const bearing = axis === "x" ? yaw : yaw + Math.PI / 2;
  return { x: x + sign * progress * Math.cos(bearing), y: y + sign * progress * Math.sin(bearing), yaw };
}

const DEFAULTS = settingsWith().motion;
/** A timer is never early, and is often a little late. */
const MAX_JITTER_S = 0.003;

/** Runs the real senses, guard and behaviour against the simulated base, in simulated time. */
export function simulateMove(command: Command, rig: Rig): Trial {
  const { base, warmUpS = 0.3 } = rig;
  const settings = { ...DEFAULTS, ...rig.settings };
  const plan = planMove(command, settings);
  if ("code" in plan) throw new Error(plan.reason);
  const random = seededRandom(rig.seed ?? 1);
  const [startS, goal] = [base.timeS + warmUpS, poseAlong(base.pose, plan, plan.goal)];
  const senses = new Senses(settings);
  const link = new SensorLink(senses, rig, startS, random);
  link.runUntil(startS);
  const commands: Trial["commands"][number][] = [];

  // As the service does, it waits a little for sensors that are not ready.
  const problem = () =>
    base.timeS - (senses.odometer.latest?.timeS ?? -Infinity) > settings.odom_timeout_s / 2
      ? { code: FailureCode.STALE_ODOMETRY, reason: "No odometry." }
      : senses.lidars.length < [rig.lidar ?? []].flat().length
        ? { code: FailureCode.STALE_SCAN, reason: "No scan." }
        : senses.staleScan(base.timeS, 0.8 * settings.scan_timeout_s);
  while (problem() && base.timeS < startS + settings.sensor_wait_s) link.runUntil(base.timeS + 0.01);
  const refusal = problem();
  const runner = refusal
    ? undefined
    : new Runner(rig.behaviour ?? new AxisMove(plan, settings), senses, settings, base.timeS);
  senses.listener = runner;
  while (runner && !runner.outcome) {
    const { timeS } = base;
    rig.meanwhile?.(timeS - startS, runner);
    const velocity = runner.step(timeS);
    base.command(velocity);
    commands.push({ ...velocity, timeS: timeS - startS });
    if (!runner.outcome) link.runUntil(timeS + CONTROL_PERIOD_S + random() * MAX_JITTER_S);
  }
  const durationS = base.timeS - startS;
  base.advanceTo(base.timeS + 2);
  const errorM = Math.hypot(base.pose.x - goal.x, base.pose.y - goal.y);
  return {
    plan,
    outcome: runner?.outcome ?? refused(refusal!),
    durationS,
    commands,
    errorM,
    errorRad: Math.abs(base.pose.yaw - goal.yaw),
  };
}
