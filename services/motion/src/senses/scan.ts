import type { PlanarPose } from "@robot-control/geometry";
import type { ScanView } from "./scan-view.ts";

export interface Scan {
  readonly view: ScanView;
  /** When it was taken, on our clock. */
  readonly timeS: number;
  /** Odometry's, at that time. */
  readonly pose: PlanarPose;
  /** False while odometry is silent. Such a scan still guards, but is not compared with others or remembered. */
  readonly isPlaced: boolean;
  /** Where these very ranges were first measured, which is elsewhere if the driver repeats them under new stamps. */
  readonly measuredFrom: PlanarPose;
}
