import { setTimeout as sleep } from "node:timers/promises";
import type { Logger, Settings } from "@robot-control/config";
import { type Closable, DISCOVERY_MS, type Ros } from "@robot-control/ros";
import { clockS } from "../clock.ts";
import { StopWitness } from "../ros/stop-witness.ts";
import type { Actuator } from "../supervisor.ts";
import { LEADING_ACTIONS, Nav2Graph } from "./graph.ts";

export interface Nav2Events {
  /** While it is, every goal is cancelled. */
  isLatched(): boolean;
  /** Somebody else's goal is running. */
  onAnothers?(): void;
}

const ZERO_PERIOD_MS = 30;
/** Counted from the end of the last goal, as Nav2's smoother ramps down after it. */
const [MIN_ZEROS_S, MAX_ZEROS_S] = [0.3, 5];
/** The smoother repeats zero for a second after a goal, which would fight a move of ours. */
const TRAILING_ZEROS_S = 1.3;

/** Knows whether Nav2 drives the base, for whomever, and stops it. It publishes nothing unless there was a goal. */
export class Nav2Goals implements Closable {
  readonly graph: Nav2Graph;
  /** The id of this service's goal, while its step lasts. */
  #own: string | undefined;
  /** Our last goal that was given up. A server that hung may still start it. */
  #disowned: string | undefined;
  #stopping: Promise<void> | undefined;
  #stoppedAtS = -Infinity;
  #ranAtS = -Infinity;
  #wasRunning = false;
  #isClosed = false;

  constructor(
    private readonly ros: Ros,
    private readonly settings: Settings,
    private readonly base: Actuator,
    private readonly log: Logger,
    private readonly events: Nav2Events,
  ) {
    this.graph = new Nav2Graph(ros, settings.navigation.nav2_namespace, () => this.#review());
  }

  get isRunning(): boolean {
    return this.graph.watchesOf().some(({ running }) => running.length > 0);
  }

  get isStopping(): boolean {
    return this.#stopping !== undefined;
  }

  /** Whether a goal runs that is neither ours nor being cancelled. Nav2 starts the lesser actions itself, for ours. */
  get isAnothers(): boolean {
    if (this.isStopping) return false;
    if (!this.#own) return this.isRunning;
    return this.graph.watchesOf(LEADING_ACTIONS).some(({ running }) => running.some((id) => id !== this.#own));
  }

  /** Whether Nav2 has stopped writing velocities, and we zeros. */
  get isQuiet(): boolean {
    return !this.isRunning && !this.isStopping && clockS() - this.#ranAtS > TRAILING_ZEROS_S;
  }

  /** A `GoalStatus`, once the server has listed our goal. */
  get ownStatus(): number | undefined {
    return this.graph.watchesOf(["navigate_to_pose"])[0]?.goals.get(this.#own ?? "");
  }

  /** Takes a goal for this service's, until the returned function is called. */
  own(id: string): () => void {
    [this.#own, this.#stoppedAtS] = [id, -Infinity];
    return () => {
      [this.#own, this.#disowned] = [undefined, id];
    };
  }

  /** Cancels every goal, and sends zeros until they have ended and the base rests. It does not wait. */
  stop(): void {
    this.#stoppedAtS = clockS();
    if (this.isRunning || this.#own) this.#cancel();
    this.graph.surveySoon();
  }

  /** Waits for a stop that is under way, but not for ever. */
  async stopped(): Promise<void> {
    await Promise.race([this.#stopping, sleep(1000 * MAX_ZEROS_S, undefined, { ref: false })]);
  }

  close(): void {
    this.#isClosed = true;
    this.graph.close();
  }

  #review(): void {
    const { isRunning } = this;
    if (isRunning || this.#wasRunning) this.#ranAtS = clockS();
    this.#wasRunning = isRunning;
    if (!isRunning) return;
    // A stop also holds for a server that was not yet found when it came.
    const isJustStopped = clockS() - this.#stoppedAtS < DISCOVERY_MS / 1000;
    const isUnwanted = this.graph
      .watchesOf()
      .some(
        ({ running, foundAtS }) =>
          running.includes(this.#disowned ?? "") ||
          (running.length > 0 && isJustStopped && foundAtS > this.#stoppedAtS),
      );
    if (this.isStopping || isUnwanted || this.events.isLatched()) this.#cancel();
    else if (!this.#own) this.events.onAnothers?.();
  }

  #cancel(): void {
    for (const watch of this.graph.watchesOf()) watch.cancelAll();
    this.#stopping ??= this.#sendZeros().finally(() => (this.#stopping = undefined));
  }

  async #sendZeros(): Promise<void> {
    this.base.halt();
    this.log.warn("Nav2's goals are being cancelled.");
    const { odom_topic } = this.settings.motion;
    let witness: StopWitness | undefined;
    for (let endedAtS = clockS(); !this.#isClosed; this.base.halt()) {
      await sleep(ZERO_PERIOD_MS);
      witness ??= new StopWitness(this.ros, odom_topic);
      for (const watch of this.graph.watchesOf()) watch.cancelAll();
      if (this.isRunning) endedAtS = clockS();
      if (clockS() - endedAtS > (witness.isAtRest ? MIN_ZEROS_S : MAX_ZEROS_S)) break;
    }
    witness?.close();
    if (!witness?.isAtRest) this.log.error(`${odom_topic} does not show that the base has stopped. Check the robot.`);
  }
}
