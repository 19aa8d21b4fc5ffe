import { fitPlane, heightAbove, noiseM, type Plane } from "@robot-control/depth";
import type { Vec3 } from "@robot-control/geometry";

/** The base frame may lie at the axle, and a camera's tilt is seldom known to a degree. */
const [MAX_HEIGHT_M, MAX_TILT_RAD] = [0.12, 0.08];
const UP: Vec3 = [0, 0, 1];
const TRIES = 12;
/** Less of the picture than this is no floor. */
const MIN_SHARE = 0.15;
/** How much of its best support a plane keeps with each frame, so that a wrong one is given up in the end. */
const KEPT_SUPPORT = 0.995;

const isPlausible = ({ normal, offset }: Plane): boolean =>
  normal[2] > Math.cos(MAX_TILT_RAD) && Math.abs(offset) < MAX_HEIGHT_M;

const pointsOn = (plane: Plane, points: readonly Vec3[]): Vec3[] =>
  points.filter((point) => Math.abs(heightAbove(plane, point)) < 0.006 + 2 * noiseM(Math.hypot(point[0], point[1])));

/** The floor in the base's frame. It is kept from frame to frame, so that a low box that fills the view is not taken for it. */
export class FloorPlane {
  #plane: Plane | undefined;
  #support = 0;

  /** `points` are spread evenly over the picture. Undefined until a floor has been seen. */
  update(points: readonly Vec3[]): Plane | undefined {
    const low = points.filter(([x, y, z]) => Math.abs(z) < MAX_HEIGHT_M + MAX_TILT_RAD * Math.hypot(x, y));
    const pick = (seed: number): Vec3 => low[(seed * 7919) % low.length]!;
    const guesses = Array.from({ length: low.length > 2 ? TRIES : 0 }, (_, at) =>
      fitPlane([pick(3 * at), pick(3 * at + 1), pick(3 * at + 2)], UP),
    );
    const [best = []] = [this.#plane, { normal: UP, offset: 0 }, ...guesses]
      .flatMap((plane) => (plane && isPlausible(plane) ? [pointsOn(plane, low)] : []))
      .sort((a, b) => b.length - a.length);
    const [fitted, support] = [fitPlane(best, UP), best.length / points.length];
    this.#support *= KEPT_SUPPORT;
    if (fitted && isPlausible(fitted) && support >= Math.max(this.#support, MIN_SHARE))
      [this.#plane, this.#support] = [fitted, support];
    return this.#plane;
  }
}
