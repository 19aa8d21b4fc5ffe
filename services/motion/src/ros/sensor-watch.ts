import type { Settings } from "@robot-control/config";
import { FailureCode } from "@robot-control/contracts/common";
import type { Transform } from "@robot-control/geometry";
import { type Ros, toSeconds } from "@robot-control/ros";
import { clockS } from "../clock.ts";
import type { MoveController } from "../control/move-controller.ts";
import type { OdometrySample } from "../control/tracker.ts";
import type { Failure } from "../failure.ts";
import { type ScanView, viewOf } from "../guard/scan-view.ts";
import { poseOf, type Sensors } from "./sensors.ts";
import { StampClock } from "./stamp-clock.ts";

/** A message from before the request is used only if it is this new. */
const RECENT_S = 0.12;
/** A scan's stamp is its first beam's, so it is up to a turn of the lidar and a delivery older than its arrival. */
const MAX_SCAN_LATENCY_S = 0.3;
/** Odometry's stamps may trail our clock by this much through latency alone. */
const SAME_CLOCK_S = 0.2;

/** One move's hold on the sensors: it turns their messages into what the controller takes. */
export class SensorWatch {
  odometry: OdometrySample | undefined;
  #scan: { readonly view: ScanView; readonly timeS: number } | undefined;
  #scanProblem: Failure | undefined;
  #controller: MoveController | undefined;
  #baseFromLidar: { readonly frame: string; readonly transform: Transform } | undefined;
  #stampLeadS = -Infinity;
  readonly #odometryClock: StampClock;
  readonly #scanClock: StampClock;
  readonly #releases: (() => void)[];
  #releaseTf: (() => void) | undefined;

  constructor(
    private readonly ros: Ros,
    private readonly settings: Settings,
    private readonly sensors: Sensors,
  ) {
    this.#odometryClock = new StampClock(settings.ros.use_sim_time);
    this.#scanClock = new StampClock(settings.ros.use_sim_time);
    const feeds = settings.motion.lidar === "none" ? [sensors.odometry] : [sensors.odometry, sensors.scan];
    this.#releases = feeds.map((feed) => feed.hold());
    sensors.listener = { onOdometry: () => this.#readOdometry(), onScan: () => this.#readScan() };
    this.#readOdometry();
    this.#readScan();
  }

  /** The robot's clock less ours, by odometry's most advanced stamp, so that late messages cannot age a stop. */
  get clockOffsetS(): number {
    const isOurs = this.settings.ros.use_sim_time || (this.#stampLeadS < 0 && this.#stampLeadS > -SAME_CLOCK_S);
    return isOurs || this.#stampLeadS === -Infinity ? 0 : this.#stampLeadS;
  }

  /** Why a move cannot start yet. `isFinal` ends the wait for a lidar that may not exist. */
  problem(isFinal: boolean): Failure | undefined {
    const { odom_topic, scan_topic, odom_timeout_s, scan_timeout_s } = this.settings.motion;
    if (clockS() - (this.odometry?.timeS ?? -Infinity) > odom_timeout_s / 2) {
      const cause = this.sensors.odometry.isPublished
        ? "No usable odometry arrives on"
        : "Nothing publishes odometry on";
      const reason = `${cause} ${odom_topic}. Check the base's driver, and motion.odom_topic.`;
      return { code: FailureCode.STALE_ODOMETRY, reason };
    }
    if (this.settings.ros.use_sim_time && this.ros.nowS() === 0) {
      return {
        code: FailureCode.UNAVAILABLE,
        reason: "Nothing arrives on /clock. Publish it, or unset ros.use_sim_time.",
      };
    }
    const lidar = this.sensors.lidar();
    if (lidar === "none" || (lidar === "unknown" && isFinal)) return undefined;
    if (clockS() - (this.#scan?.timeS ?? -Infinity) <= scan_timeout_s * 0.6) return undefined;
    const reason = `A lidar is expected on ${scan_topic}, and is silent. Check it; or, if the robot has none, set motion.lidar to none.`;
    return this.#scanProblem ?? { code: FailureCode.STALE_SCAN, reason };
  }

  /** Gives the controller the last scan, and then every message as it comes. */
  feed(controller: MoveController): void {
    this.#controller = controller;
    if (this.#scan) controller.observeScan(this.#scan.view, this.#scan.timeS);
  }

  close(): void {
    this.sensors.listener = undefined;
    for (const release of this.#releases) release();
    this.#releaseTf?.();
  }

  #readOdometry(): void {
    const { latest } = this.sensors.odometry;
    if (!latest || clockS() - latest.arrivedAtMs / 1000 > RECENT_S) return;
    const [arrivalS, stampS] = [latest.arrivedAtMs / 1000, toSeconds(latest.message.header.stamp)];
    const pose = poseOf(latest.message);
    const timeS = this.#odometryClock.measuredAtS(stampS, arrivalS);
    if (!pose || timeS === undefined) return;
    if (stampS > 0) this.#stampLeadS = Math.max(this.#stampLeadS, stampS - this.ros.nowS() + clockS() - arrivalS);
    this.odometry = { timeS, pose };
    this.#controller?.observeOdometry(this.odometry);
  }

  #readScan(): void {
    const { latest } = this.sensors.scan;
    if (!latest || clockS() - latest.arrivedAtMs / 1000 > RECENT_S || this.settings.motion.lidar === "none") return;
    const { header } = latest.message;
    const [arrivalS, stampS] = [latest.arrivedAtMs / 1000, toSeconds(header.stamp)];
    const deliveredS = this.#scanClock.measuredAtS(stampS, arrivalS);
    const baseFromLidar = this.#mountOf(header.frame_id);
    if (deliveredS === undefined || !baseFromLidar) return;
    const view = viewOf(latest.message, baseFromLidar);
    const reason = `The lidar on ${this.sensors.scan.topic} gives no valid range at all. Check that it spins, and is not covered.`;
    this.#scanProblem = view ? undefined : { code: FailureCode.STALE_SCAN, reason };
    if (!view) return;
    const stampedS = this.#odometryClock.ourTimeS(stampS) ?? deliveredS;
    const timeS = stampedS < deliveredS && stampedS > deliveredS - MAX_SCAN_LATENCY_S ? stampedS : deliveredS;
    this.#scan = { view, timeS };
    this.#controller?.observeScan(view, timeS);
  }

  #mountOf(frame: string): Transform | undefined {
    if (this.#baseFromLidar?.frame === frame) return this.#baseFromLidar.transform;
    const lookup = this.sensors.tf.tree.lookup(this.settings.ros.base_frame, frame);
    if (lookup.problem) {
      // A few robots publish a fixed mount among the moving transforms, which cost too much to read otherwise.
      this.#releaseTf ??= this.sensors.tf.hold();
      const reason = `The lidar's place on the robot is unknown: ${lookup.detail}. Publish that transform.`;
      this.#scanProblem = { code: FailureCode.NO_TRANSFORM, reason };
      return undefined;
    }
    this.#releaseTf?.();
    this.#releaseTf = undefined;
    this.#baseFromLidar = { frame, transform: lookup.transform };
    return lookup.transform;
  }
}
