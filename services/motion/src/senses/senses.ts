import { FailureCode } from "@robot-control/contracts/common";
import type { PlanarPose } from "@robot-control/geometry";
import type { MotionSettings } from "../control/plan.ts";
import type { Failure } from "../failure.ts";
import { Lidar, type ScanArrival } from "./lidar.ts";
import { Odometer, type OdometrySample } from "./odometer.ts";
import { SeenBefore } from "./seen-before.ts";
import type { Timed } from "./stamp-clock.ts";

export interface SensesListener {
  onOdometry(sample: OdometrySample): void;
  onScan(lidar: Lidar): void;
}

/** More frames than this on the scan topics are a driver that makes them up. */
const MOST_LIDARS = 8;

/** All that odometry and the lidars have shown, with no clock and no I/O. It believes no message unchecked. */
export class Senses {
  readonly odometer: Odometer;
  readonly seenBefore = new SeenBefore();
  /** One for each frame on each topic. */
  lidars: Lidar[] = [];
  listener: SensesListener | undefined;

  constructor(
    private readonly settings: MotionSettings,
    private readonly isSimTime = false,
  ) {
    this.odometer = new Odometer(settings, isSimTime);
  }

  hearOdometry(pose: PlanarPose, stampS: number, arrivalS: number): Timed["order"] {
    const isFirst = !this.odometer.latest;
    const { sample, order } = this.odometer.hear(pose, stampS, arrivalS);
    if (isFirst || sample?.hasJumped) {
      this.seenBefore.forget();
      for (const lidar of this.lidars) {
        lidar.startAnewAt(pose);
        if (lidar.latest) this.seenBefore.add(lidar.latest, false);
      }
    }
    if (sample) this.listener?.onOdometry(sample);
    return order;
  }

  hearScan(topic: string, frame: string, arrival: ScanArrival): void {
    let lidar = this.lidars.find((it) => it.topic === topic && it.frame === frame);
    if (!lidar && this.lidars.length >= MOST_LIDARS) return;
    lidar ??= new Lidar(topic, frame, this.odometer, this.settings, this.isSimTime);
    if (!this.lidars.includes(lidar)) this.lidars.push(lidar);
    const scan = lidar.hear(arrival);
    if (!scan) return;
    if (scan.isPlaced) this.seenBefore.add(scan, scan === lidar.latest);
    this.listener?.onScan(lidar);
  }

  /** Unset if each of `lidars` has a scan that was taken within `withinS`. */
  staleScan(nowS: number, withinS: number, lidars = this.lidars): Failure | undefined {
    const stale = lidars.find(({ latest }) => nowS - (latest?.timeS ?? -Infinity) > withinS);
    if (!stale) return undefined;
    const cause = stale.problem ?? stale.faults.recent(nowS)[0] ?? "went silent, or fell behind. Check the lidar.";
    const name = this.lidars.length > 1 ? `${stale.topic} (${stale.frame})` : stale.topic;
    return { code: FailureCode.STALE_SCAN, reason: `The scan on ${name} ${cause}` };
  }
}
