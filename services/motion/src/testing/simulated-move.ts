import { settingsWith } from "@robot-control/config";
import { Direction } from "@robot-control/contracts/common";
import { fromPlanar, type PlanarPose, seededRandom, wrapAngle } from "@robot-control/geometry";
import type { SimulatedBase, SimulatedLidar, World } from "@robot-control/sim";
import { CONTROL_PERIOD_S, MoveController, type Outcome } from "../control/move-controller.ts";
import { type Command, type MotionSettings, type Plan, planMove, type Velocity } from "../control/plan.ts";
import { viewOf } from "../guard/scan-view.ts";

export interface Rig {
  readonly base: SimulatedBase;
  readonly settings?: Partial<MotionSettings>;
  readonly lidar?: SimulatedLidar;
  readonly world?: World;
  readonly odometryPeriodS?: number;
  /** Sets the sensors' phases and the loop's jitter. */
  readonly seed?: number;
  /** Gives what the controller hears in place of a pose, or undefined for silence. */
  readonly odometry?: (pose: PlanarPose, elapsedS: number) => PlanarPose | undefined;
  /** Runs before each step. */
  readonly meanwhile?: (elapsedS: number, controller: MoveController) => void;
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
const SCAN_PERIOD_S = 0.1;
/** A timer is never early, and is often a little late. */
const MAX_JITTER_S = 0.003;

/** Runs the real controller against the simulated base, in simulated time. */
export function simulateMove(command: Command, rig: Rig): Trial {
  const { base, lidar, world, odometryPeriodS = 0.1, odometry = (pose) => pose } = rig;
  const settings = { ...DEFAULTS, ...rig.settings };
  const plan = planMove(command, settings);
  if ("code" in plan) throw new Error(plan.reason);
  const random = seededRandom(rig.seed ?? 1);
  const [startS, goal] = [base.timeS, poseAlong(base.pose, plan, plan.goal)];
  const reported = (): PlanarPose => ({ ...base.odometry, yaw: wrapAngle(base.odometry.yaw) });
  const due = { step: startS, odometry: startS + random() * odometryPeriodS, scan: lidar ? startS : Infinity };
  const controller = new MoveController(plan, settings, { timeS: due.odometry - odometryPeriodS, pose: reported() });
  const commands: Trial["commands"][number][] = [];

  while (!controller.outcome) {
    const timeS = Math.min(due.step, due.odometry, due.scan);
    base.advanceTo(timeS);
    if (timeS === due.scan) {
      const view = viewOf(lidar!.scan(world!, base.pose), fromPlanar(lidar!.traits.mount));
      if (view) controller.observeScan(view, timeS);
      due.scan += SCAN_PERIOD_S;
    } else if (timeS === due.odometry) {
      const pose = odometry(reported(), timeS - startS);
      if (pose) controller.observeOdometry({ timeS, pose });
      due.odometry += odometryPeriodS;
    } else {
      rig.meanwhile?.(timeS - startS, controller);
      const velocity = controller.step(timeS);
      base.command(velocity);
      commands.push({ ...velocity, timeS: timeS - startS });
      due.step += CONTROL_PERIOD_S + random() * MAX_JITTER_S;
    }
  }
  const durationS = base.timeS - startS;
  base.advanceTo(base.timeS + 2);
  const errorM = Math.hypot(base.pose.x - goal.x, base.pose.y - goal.y);
  return {
    plan,
    outcome: controller.outcome,
    durationS,
    commands,
    errorM,
    errorRad: Math.abs(base.pose.yaw - goal.yaw),
  };
}
