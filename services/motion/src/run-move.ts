import { addAbortListener } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Settings } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import type { Ros } from "@robot-control/ros";
import { clockS } from "./clock.ts";
import { type Achieved, CONTROL_PERIOD_S, MoveController, type Outcome } from "./control/move-controller.ts";
import { type Plan, ZERO } from "./control/plan.ts";
import type { Failure } from "./failure.ts";
import { type Heartbeat, watchdogPatienceS } from "./ros/heartbeat.ts";
import { SensorWatch } from "./ros/sensor-watch.ts";
import type { Sensors } from "./ros/sensors.ts";
import type { VelocityOutput } from "./ros/velocity-output.ts";
import type { StateFolder } from "./state-folder.ts";

export interface Robot {
  readonly ros: Ros;
  readonly settings: Settings;
  readonly sensors: Sensors;
  readonly output: VelocityOutput;
  readonly heartbeat: Heartbeat;
  readonly state: StateFolder;
}

export interface Progress {
  readonly achieved: Achieved;
  readonly fraction: number;
  readonly achievedIfLost: Achieved | undefined;
}

export interface MoveOptions {
  /** Its reason is the `Failure` to report. */
  readonly signal: AbortSignal;
  /** Asked once more just before the first command. */
  readonly veto: () => Failure | undefined;
  readonly onProgress: (progress: Progress) => void;
}

const WAIT_PERIOD_MS = 10;
/** A wait that ends this late was frozen, and its caller no longer expects the robot to set off. */
const OVERDUE_S = 2;
const FROZEN: Failure = { code: FailureCode.TIMEOUT, reason: "The motion service was frozen before the move began." };
const PROGRESS_PERIOD_S = 0.15;

export const refused = (failure: Failure): Outcome => ({
  achieved: { distanceM: 0, angleRad: 0 },
  failure,
  unguarded: false,
});

/** Waits for the base and its sensors, and makes one move. A refusal publishes nothing. */
export async function runMove(robot: Robot, plan: Plan, options: MoveOptions): Promise<Outcome> {
  const watch = new SensorWatch(robot.ros, robot.settings, robot.sensors);
  try {
    const refusal = (await waitUntilReady(robot, watch, options.signal)) ?? options.veto();
    return refusal ? refused(refusal) : await drive(robot, plan, watch, options);
  } finally {
    watch.close();
  }
}

async function waitUntilReady(robot: Robot, watch: SensorWatch, signal: AbortSignal): Promise<Failure | undefined> {
  const endS = clockS() + robot.settings.motion.sensor_wait_s;
  while (!signal.aborted) {
    if (clockS() > endS + OVERDUE_S) return FROZEN;
    const isFinal = clockS() >= endS;
    const unheard = robot.output.match();
    const problem = unheard ? { code: FailureCode.UNAVAILABLE, reason: unheard } : watch.problem(isFinal);
    if (!problem || isFinal) return problem;
    await sleep(WAIT_PERIOD_MS);
  }
  return signal.reason;
}

/** The only place that commands a speed. However it ends, its `finally` stops the base. */
async function drive(
  robot: Robot,
  plan: Plan,
  watch: SensorWatch,
  { signal, onProgress }: MoveOptions,
): Promise<Outcome> {
  const { output, heartbeat, state, settings } = robot;
  const controller = new MoveController(plan, settings.motion, watch.odometry!);
  watch.feed(controller);
  const step = (): void => {
    output.clockOffsetS = watch.clockOffsetS;
    // The watchdog is armed before the base can move.
    heartbeat.beat(output.robotTimeS);
    const nowS = clockS();
    output.publish(controller.step(nowS));
    // A freeze between deciding and publishing has just sent an old speed.
    if (clockS() - nowS > settings.motion.watchdog_timeout_s) output.publish(ZERO);
  };
  const listener = addAbortListener(signal, () => {
    controller.abort(signal.reason, clockS());
    step();
  });
  try {
    state.tryToSet("moving");
    if (signal.aborted) controller.abort(signal.reason, clockS());
    let reportedAtS = -Infinity;
    for (step(); !controller.outcome; step()) {
      if (clockS() - reportedAtS >= PROGRESS_PERIOD_S) {
        reportedAtS = clockS();
        // On average a service dies half-way to its next report.
        const lostAtS = reportedAtS + PROGRESS_PERIOD_S / 2 + watchdogPatienceS(settings.motion);
        const achievedIfLost = heartbeat.hasWatchdog ? controller.achievedIfStoppedAt(lostAtS) : undefined;
        onProgress({ achieved: controller.achieved, fraction: controller.fraction, achievedIfLost });
      }
      await sleep(CONTROL_PERIOD_S * 1000);
    }
    return controller.outcome;
  } finally {
    output.publish(ZERO);
    heartbeat.endMove(output.robotTimeS);
    listener[Symbol.dispose]();
    state.tryToSet("moving", false);
  }
}
