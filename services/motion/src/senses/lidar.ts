import type { PlanarPose, Transform } from "@robot-control/geometry";
import { footprintOf, ORIGIN, type Point } from "@robot-control/kinematics";
import type { MotionSettings } from "../control/plan.ts";
import { degrees, rounded } from "../failure.ts";
import { DeadBeams } from "./dead-beams.ts";
import { FaultLog } from "./fault-log.ts";
import type { Odometer } from "./odometer.ts";
import type { Scan } from "./scan.ts";
import { type Ranges, type ScanView, viewOf } from "./scan-view.ts";
import { StampClock } from "./stamp-clock.ts";

export interface ScanArrival {
  readonly ranges: Ranges;
  readonly baseFromLidar: Transform;
  readonly stampS: number;
  readonly arrivalS: number;
  /** This machine's ROS time at the arrival. */
  readonly machineS: number;
}

/** Stamps that steadily trail by more than this are on another clock. No driver's queue is so long. */
const OTHER_CLOCK_S = 3;
/** Stamps may lead a clock by this much, through its own delivery and jitter, and still be on it. */
const SAME_CLOCK_S = 0.1;
const KEPT_S = 3;
/** A beam is blind if this many scans in a row had no reading there. Fewer is any lidar's noise. */
const BLIND_SCANS = 3;
const NOTABLE_BLIND_RAD = 0.15;

/** One sensor's scans, in order, on our clock. */
export class Lidar {
  readonly faults = new FaultLog();
  /** The usable ones, the newest last. */
  scans: Scan[] = [];
  /** Why its last message could not be used, in words that follow its topic's name. */
  problem: string | undefined;
  /** When its last message arrived, of whatever use. */
  heardAtS = -Infinity;
  readonly #clock: StampClock;
  #deadBeams = new DeadBeams();
  #lastRanges: ArrayLike<number> = [];

  constructor(
    readonly topic: string,
    readonly frame: string,
    private readonly odometer: Odometer,
    private readonly settings: MotionSettings,
    private readonly isSimTime: boolean,
  ) {
    this.#clock = new StampClock(isSimTime);
  }

  get latest(): Scan | undefined {
    return this.scans.at(-1);
  }

  /** Undefined if the message shows nothing new. A scan that came out of order does, but does not become the latest. */
  hear({ ranges, baseFromLidar, stampS, arrivalS, machineS }: ScanArrival): Scan | undefined {
    this.heardAtS = arrivalS;
    const timed = this.#clock.read(stampS, arrivalS);
    this.faults.noteOrder(timed, arrivalS);
    if (timed.order === "repeated") return undefined;
    const view = viewOf(ranges, baseFromLidar, footprintOf(this.settings));
    const timeS = timed.timeS - (stampS && this.#steadyLagS(timed.timeS, stampS, stampS + arrivalS - machineS));
    this.problem = this.#problemWith(view, arrivalS - timeS);
    if (!view || this.problem) return undefined;
    // For a moment after the robot's clock is set, one sensor is on the new time and the other is not.
    if (timed.order !== "older" && timeS < (this.latest?.timeS ?? -Infinity) - SAME_CLOCK_S) return undefined;

    const pose = this.odometer.poseAt(timeS) ?? ORIGIN;
    const last = this.#lastRanges;
    const isCopy = last.length === ranges.ranges.length && ranges.ranges.every((it, beam) => Object.is(it, last[beam]));
    const isPlaced = timeS <= this.odometer.knownUntilS;
    const scan = { view, timeS, pose, isPlaced, measuredFrom: (isCopy && this.latest?.measuredFrom) || pose };
    if (timed.order === "older") return scan;
    this.#deadBeams.strikeOut(scan);
    this.#lastRanges = ranges.ranges;
    this.scans = [...this.scans.filter((it) => it.timeS > timeS - KEPT_S), scan];
    return scan;
  }

  /** When odometry begins or jumps, earlier poses mean nothing. */
  startAnewAt(pose: PlanarPose): void {
    this.scans = this.scans.slice(-1).map((scan) => ({ ...scan, pose, isPlaced: true, measuredFrom: pose }));
    this.#deadBeams = new DeadBeams();
  }

  /** For a point in the base's frame. `blind` is within the field of view, where the beams give no reading. */
  sightOf(point: Point): "seen" | "blind" | "outside" {
    if (this.latest?.view.beamTowards(point) === undefined) return "outside";
    const isRead = ({ view }: Scan): boolean => {
      const beam = view.beamTowards(point);
      return beam !== undefined && [-1, 0, 1].some((side) => (view.ranges[beam + side] ?? Number.NaN) >= 0);
    };
    return this.scans.slice(-BLIND_SCANS).some(isRead) ? "seen" : "blind";
  }

  /** Its widest blind sector, in words. */
  blindSector(): string | undefined {
    const [x, y] = this.latest?.view.origin ?? [0, 0];
    const isBlind = (degree: number): boolean =>
      this.sightOf([x + Math.cos(degree / degrees(1)), y + Math.sin(degree / degrees(1))]) === "blind";
    let [widest, end, run] = [0, 0, 0];
    for (let degree = -180; degree < 540 && run < 360; degree++) {
      run = isBlind(degree) ? run + 1 : 0;
      if (run > widest) [widest, end] = [run, degree];
    }
    if (widest < degrees(NOTABLE_BLIND_RAD)) return undefined;
    const bearing = rounded(((end - widest / 2 + 540) % 360) - 180, 0);
    return `gives no reading over ${widest}° around bearing ${bearing}°, so moves that way are unguarded. Check that nothing covers it.`;
  }

  /** How much older than its quickest delivery a stamp says that a scan is, by odometry's clock or by this machine's. */
  #steadyLagS(deliveredS: number, stampS: number, byMachineS: number): number {
    const byOdometryS = this.odometer.clock.ourTimeS(stampS) ?? byMachineS;
    const lags = (this.isSimTime ? [byOdometryS] : [byOdometryS, byMachineS]).map((takenS) => deliveredS - takenS);
    const lagS = Math.min(...lags.filter((it) => it > -SAME_CLOCK_S));
    return lagS < OTHER_CLOCK_S ? Math.max(lagS, 0) : 0;
  }

  #problemWith(view: ScanView | undefined, ageS: number): string | undefined {
    if (!view) return "has no valid angles. Check its driver.";
    if (ageS > this.settings.scan_timeout_s) {
      return `is ${rounded(ageS, 1)} s old when it arrives, by its stamps. Check the lidar's link and driver, and that its clock is the base's.`;
    }
    if (view.points.length > 0 || this.settings.allow_empty_scans) return undefined;
    return "shows nothing at all. Check that the lidar spins, and is not covered. If nothing is in its range here, set motion.allow_empty_scans.";
  }
}
