import type { Footprint, Point, Velocity } from "@robot-control/kinematics";
import { isOnTheSpot, radiusOf } from "@robot-control/kinematics";
import type { Lidar } from "../senses/lidar.ts";

/** `blind` where a lidar looks and gets no reading, and `outside` where none looks. */
export type Coverage = ReturnType<Lidar["sightOf"]>;

/** How far past the footprint a drive's lane, and a turn's circle, must be in sight. */
const [LANE_M, CIRCLE_M] = [0.35, 0.04];
/** A narrower gap in the lidar's sight hides nothing for long, since the base's own motion shifts it. */
const HIDING_M = 0.03;
const STEP_RAD = Math.PI / 180;

/** Whether the lidars together see the space that a course leads into. */
export function coverageOf(lidars: readonly Lidar[], footprint: Footprint, course: Velocity): Coverage {
  const { halfLengthM, halfWidthM, offsetM } = footprint;
  const isTurn = isOnTheSpot(course);
  const heading = Math.atan2(course.y, course.x);
  const [cos, sin] = [Math.abs(Math.cos(heading)), Math.abs(Math.sin(heading))];
  const [halfAlong, halfAcross] = [cos * halfLengthM + sin * halfWidthM, sin * halfLengthM + cos * halfWidthM];
  const widest = isTurn ? Math.PI : Math.atan2(halfAcross, halfAlong + HIDING_M);

  let [hiddenM, coverage]: [number, Coverage] = [0, "seen"];
  for (let angle = -widest; angle <= widest; angle += STEP_RAD) {
    const reachM = isTurn
      ? radiusOf(footprint) + CIRCLE_M
      : Math.min(halfAlong + LANE_M, halfAcross / Math.abs(Math.sin(angle)));
    const probe: Point = [
      (isTurn ? 0 : offsetM) + reachM * Math.cos(heading + angle),
      reachM * Math.sin(heading + angle),
    ];
    const sights = lidars.map((lidar) => lidar.sightOf(probe));
    hiddenM = sights.includes("seen") ? 0 : hiddenM + reachM * STEP_RAD;
    if (hiddenM < HIDING_M) continue;
    if (sights.includes("blind")) return "blind";
    coverage = "outside";
  }
  return coverage;
}
