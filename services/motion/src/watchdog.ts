import { setTimeout as sleep } from "node:timers/promises";
import type { Logger, Settings } from "@robot-control/config";
import type { Ros } from "@robot-control/ros";
import { Nav2Goals } from "./nav2/goals.ts";
import { EstopButton } from "./ros/estop-button.ts";
import { HEARTBEAT_QOS, lostTopic, subscribeToBeats, watchdogPatienceS } from "./ros/heartbeat.ts";
import { StopWitness } from "./ros/stop-witness.ts";
import { VelocityOutput } from "./ros/velocity-output.ts";
import { StateFolder } from "./state-folder.ts";

export interface WatchdogOptions {
  readonly settings: Settings;
  readonly ros: Ros;
  readonly log: Logger;
}

export interface Watchdog {
  /** Stops a move that is under way, as nothing would guard it. Close the ROS node only after this. */
  close(): Promise<void>;
}

/** Enough for a lossy link, and over so soon that a joystick can take the base at once. */
const [MIN_ZEROS, ZERO_PERIOD_MS] = [8, 30];
/** For a base that rolls on. One can be deaf for over a second after a peer's death, and then drops old stamps. */
const MAX_STOPPING_MS = 5000;
/** If it was this process that stalled, beats wait in its queue, and get this long to be heard. */
const SECOND_LOOK_MS = 20;
const MAX_WATCHED_MOVES = 100;

/** Stops the base when a move's heartbeat ends without a last beat. Otherwise it only holds Nav2 to the e-stop. */
export async function startWatchdog({ settings, ros, log }: WatchdogOptions): Promise<Watchdog> {
  const { motion } = settings;
  const output = new VelocityOutput(ros, settings);
  const state = new StateFolder(ros, settings, log);
  const lost = ros.advertise("std_msgs/msg/String", lostTopic(motion), HEARTBEAT_QOS);
  const nav2 = new Nav2Goals(ros, settings, output, log, { isLatched: () => state.has("estop") });
  // A press while motion restarts would otherwise be lost.
  const button = new EstopButton(ros, motion.estop_topic, () => {
    nav2.stop();
    state.tryToSet("estop");
  });
  const timers = new Map<string, NodeJS.Timeout>();
  const patienceMs = watchdogPatienceS(motion) * 1000;
  let stopping = Promise.resolve();
  let newestMove: string | undefined;

  async function stopBase(move: string, why: string): Promise<void> {
    forget(move);
    output.halt();
    nav2.stop();
    lost.publish({ data: move });
    log.error(`${why} in mid-move, so the base was told to stop.`);
    const witness = new StopWitness(ros, motion.odom_topic);
    const endMs = performance.now() + MAX_STOPPING_MS;
    const stillRolls = (): boolean => !witness.hasLetGo && newestMove === move;
    for (let sent = 1; sent < MIN_ZEROS || (stillRolls() && performance.now() < endMs); sent++) {
      await sleep(ZERO_PERIOD_MS);
      output.halt();
    }
    witness.close();
    // The mark then stays, so that the next motion service tries again.
    if (stillRolls()) log.error(`${motion.odom_topic} does not show that the base has stopped. Check the robot.`);
    else if (newestMove === move) state.tryToSet("moving", false);
  }

  function forget(move: string): void {
    clearTimeout(timers.get(move));
    timers.delete(move);
  }

  const beats = subscribeToBeats(ros, motion, ({ move, moving, stamp_s }) => {
    const isNew = !timers.has(move);
    forget(move);
    if (!moving || timers.size >= MAX_WATCHED_MOVES) return;
    if (isNew) {
      newestMove = move;
      output.match();
    }
    // Simulated time is everybody's, and a late /clock must not pass for an offset.
    if (!settings.ros.use_sim_time) {
      const offsetS = stamp_s - ros.nowS();
      // A late beat must not age a stop. No beat is later than the patience, so past that the clock was set back.
      const isLate = !isNew && offsetS > output.clockOffsetS - patienceMs / 1000;
      output.clockOffsetS = isLate ? Math.max(offsetS, output.clockOffsetS) : offsetS;
    }
    const trip = (): void => {
      stopping = stopBase(move, "The motion service went silent");
    };
    timers.set(
      move,
      setTimeout(() => timers.set(move, setTimeout(trip, SECOND_LOOK_MS)), patienceMs),
    );
  });

  return {
    async close() {
      beats.close();
      button.close();
      await Promise.all([stopping, ...[...timers.keys()].map((move) => stopBase(move, "The watchdog was shut down"))]);
      await nav2.stopped();
      nav2.close();
      lost.close();
      output.close();
    },
  };
}
