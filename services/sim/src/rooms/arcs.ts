import { type PlanarPose, wrapAngle } from "@robot-control/geometry";
import { ahead } from "../base/outline.ts";

/** A steady move. It is straight without a turn, on the spot without a distance, and in reverse with a negative one. */
export interface Arc {
  readonly distanceM: number;
  readonly turnRad: number;
}

export function along(from: PlanarPose, { distanceM, turnRad }: Arc, share = 1): PlanarPose {
  const half = (share * turnRad) / 2;
  const chord = share * distanceM * (half === 0 ? 1 : Math.sin(half) / half);
  return {
    x: from.x + chord * Math.cos(from.yaw + half),
    y: from.y + chord * Math.sin(from.yaw + half),
    yaw: from.yaw + 2 * half,
  };
}

/** Each way to get exactly there by a turn, a straight and a turn. A radius of zero turns on the spot. */
export function joinings(from: PlanarPose, to: PlanarPose, radiusM: number): Arc[][] {
  const sides = radiusM > 0 ? [radiusM, -radiusM] : [0];
  const turn = (side: number, angle: number): Arc => ({
    distanceM: side * wrapAngle(angle),
    turnRad: wrapAngle(angle),
  });
  return sides.flatMap((first) =>
    sides.flatMap((last) => {
      const [a, b] = [ahead(from, 0, first), ahead(to, 0, last)];
      const straightM = Math.sqrt((b.x - a.x) ** 2 + (b.y - a.y) ** 2 - (last - first) ** 2);
      return (Number.isNaN(straightM) ? [] : [straightM, -straightM]).map((distanceM) => {
        const heading = Math.atan2(b.y - a.y, b.x - a.x) - Math.atan2(last - first, distanceM);
        return [turn(first, heading - from.yaw), { distanceM, turnRad: 0 }, turn(last, to.yaw - heading)];
      });
    }),
  );
}
