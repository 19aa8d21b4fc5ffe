import type { MotionSettings, Plan } from "../control/plan.ts";
import { degrees, rounded } from "../failure.ts";
import type { Point, ScanView } from "./scan-view.ts";
import { distanceTo, type Footprint, type Hit, inLane, type LanePoint, sweepDrive, sweepTurn } from "./sweep.ts";

/** From the base frame's origin. */
export interface Obstacle {
  readonly bearingRad: number;
  readonly rangeM: number;
}

/** The share of the gap that is kept beside a drive and in a turn. A base that stopped at the gap can still turn. */
const PASSING_SHARE = 0.4;
/** The share of the gap that a goal may seem to lie within it, so that the lidar's noise refuses no clear path. */
const NOISE_SHARE = 0.25;
/** A base that starts near a wall may come this much nearer as it drives along it, but not nearer than this. */
const SLIDING_M = 0.01;
/** An obstacle is kept this far outside the range in which the lidar would lose sight of it. */
const BLIND_ZONE_MARGIN_M = 0.05;
/** A turn is swept this far past its goal, or many small ones could creep up on an obstacle. */
const TURN_LOOKAHEAD_RAD = 0.15;

/** Finds, from the latest scan, the progress at which a move must stop. */
export class Guard {
  /** What last stood in the way. */
  obstacle: Obstacle | undefined;
  readonly #footprint: Footprint;
  #scan: { readonly view: ScanView; readonly points: Point[]; readonly progress: number } | undefined;
  #marginsM: [number, number] | undefined;
  #way = 1;
  #stopAt: number | undefined;

  constructor(
    private readonly plan: Plan,
    private readonly settings: MotionSettings,
  ) {
    const { footprint_length_m, footprint_width_m, footprint_offset_m: offsetM } = settings;
    this.#footprint = { halfLengthM: footprint_length_m / 2, halfWidthM: footprint_width_m / 2, offsetM };
  }

  /** Whether a lidar looks where the base is going. */
  get isWatching(): boolean {
    const { axis, sign } = this.plan;
    const bearings = { x: [sign > 0 ? 0 : Math.PI], y: [(sign * Math.PI) / 2], yaw: [0, Math.PI] }[axis];
    return bearings.every((bearing) => this.#scan?.view.covers(bearing));
  }

  /** `progress` is the move's at the time of the scan. */
  observe(view: ScanView, progress: number): void {
    const points = view.points.filter(([x, y]) => distanceTo(this.#footprint, x, y) > 0);
    this.#scan = { view, points, progress };
    this.#update();
  }

  /** Undefined if the way to the goal is clear. `way` is 1, or -1 while an overshoot is corrected. */
  stoppingPoint(way: number): number | undefined {
    if (way !== this.#way) {
      this.#way = way;
      this.#update();
    }
    return this.#stopAt;
  }

  #update(): void {
    if (!this.#scan) return;
    const { view, points, progress } = this.#scan;
    const { axis, sign, goal } = this.plan;
    const gapM = this.settings.obstacle_gap_m;
    const toGo = this.#way * (goal - progress);
    const hit =
      axis === "yaw"
        ? sweepTurn(points, this.#footprint, sign * this.#way, PASSING_SHARE * gapM, toGo + TURN_LOOKAHEAD_RAD)
        : this.#sweepLane(view, points, axis);
    const isInTheWay = hit !== undefined && hit.free + (axis === "yaw" ? 0 : NOISE_SHARE * gapM) < toGo;
    this.#stopAt = isInTheWay ? progress + this.#way * hit.free : undefined;
    if (isInTheWay)
      this.obstacle = { bearingRad: Math.atan2(hit.point[1], hit.point[0]), rangeM: Math.hypot(...hit.point) };
  }

  #sweepLane({ origin, minRangeM }: ScanView, points: Point[], axis: "x" | "y"): Hit | undefined {
    const toLane = (point: Point): LanePoint => inLane(this.#footprint, axis, this.plan.sign * this.#way, point);
    const gapM = this.settings.obstacle_gap_m;
    // Fixed by the first scan, or they would shrink as the base closed in on a wall at a shallow angle.
    this.#marginsM ??= marginsAmong(points.map(toLane), PASSING_SHARE * gapM);
    const blindAheadM = toLane(origin).ahead + minRangeM;
    const keptM = blindAheadM > 0 ? Math.max(gapM, blindAheadM + BLIND_ZONE_MARGIN_M) : gapM;
    return sweepDrive(points, toLane, keptM, this.#marginsM);
  }
}

function marginsAmong(points: LanePoint[], wantedM: number): [number, number] {
  const margins: [number, number] = [wantedM, wantedM];
  for (const { isAlongside, flank, aside } of points) {
    if (isAlongside) margins[flank] = Math.min(margins[flank], Math.max(aside - SLIDING_M, SLIDING_M));
  }
  return margins;
}

export function blockedBy({ bearingRad, rangeM }: Obstacle): string {
  const bearing = rounded(degrees(bearingRad), 0);
  const side = bearing > 0 ? "left" : "right";
  const where = Math.abs(bearing) <= 30 ? "ahead" : Math.abs(bearing) >= 150 ? "behind" : `to the ${side}`;
  return `An obstacle is in the way ${where}, at bearing ${bearing}° and range ${rounded(rangeM, 2)} m. Move away from it, or choose another way.`;
}
